"""The sweeps that figures run step by step, run to their end."""

from actlab.experiments.digit_runs import EPOCH_COUNT, LEARNING_RATES, create_tracker_groups, select_best_rate
from actlab.experiments.setups import list_rate_variants, run_setup


def tune_learning_rate(activation, depth, scale=1, epochs=EPOCH_COUNT, rates=LEARNING_RATES):
    return select_best_rate(
        (create_tracker_groups([activation], depth, rate, scale)[0] for rate in rates), epochs
    )


def sweep_rates(setup):
    return map(run_setup, list_rate_variants(setup))
