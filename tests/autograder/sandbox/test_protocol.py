from base64 import b64encode
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.execution.calls import Call, CallRequest, FunctionReference
from autograder.sandbox.protocol import decode_message, encode_message

TAGS = ['"array"', '"tuple"', '"CallResult"', '"scalar"']
VALUES = [*TAGS, "1", '"|O"', '"<f8"', '"AAAAAAAAAAA="', "[1]", "[]"]


def test_decode_message_restores_values_exactly():
    z = np.array([[np.nan, -0.0], [np.inf, 1 / 3]]).T
    arguments = z, np.arange(3), np.int64(2), [0.1, None], FunctionReference("a.b")
    [call] = decode_message(encode_message(CallRequest((Call(arguments),)))).calls
    assert repr(call.arguments) == repr(arguments) and call.arguments[0].tobytes() == z.tobytes()


@pytest.mark.parametrize("dtype", ["|O", "|S8", "<U2", "|V8", "<M8[s]"])
def test_decode_message_rejects_non_numeric_dtype(dtype):
    message = '{"array": ["%s", [1], "%s"]}'
    data = b64encode(bytes(8)).decode()
    assert decode_message((message % ("<f8", data)).encode()) == [0]
    with pytest.raises(ValueError, match="unknown type tag"):
        decode_message((message % (dtype, data)).encode())


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.sampled_from(TAGS), st.lists(st.sampled_from(VALUES), max_size=4))
def test_decode_message_returns_plain_data_or_raises_value_error(tag, fields):
    with suppress(ValueError):
        value = decode_message(f"{{{tag}: [{','.join(fields)}]}}".encode())
        assert not isinstance(value, np.ndarray) or value.dtype == float
