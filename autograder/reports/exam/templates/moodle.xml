<?xml version="1.0" encoding="UTF-8"?>
{% macro render_feedback(markdown) %}<feedback format="html"><text><![CDATA[{{ markdown | moodle }}]]></text></feedback>{% endmacro %}
{% macro render_number(value, fraction, tolerance, feedback) %}
<answer fraction="{{ fraction }}"><text>{{ value | xml_number }}</text><tolerance>{{ tolerance | xml_number }}</tolerance>{{ render_feedback(feedback) }}</answer>{% endmacro %}
{% set style_names = {
  "calculation": localize_text("calculation", "obliczenia"),
  "plot": localize_text("plot", "wykres"),
  "choice": localize_text("multiple choice", "wybór odpowiedzi"),
} %}
<quiz>
{% for template, questions in exam.bank.items() %}
<question type="category"><category><text>top/{{ localize_text("Activation functions", "Funkcje aktywacji") }}/{{ chapter_titles[template.chapter_number] | replace("/", "//") }}/{{ template.id }} ({{ style_names[template.style] }})</text></category></question>
{% for question in questions %}
<question type="{{ 'multichoice' if question is choice else 'numerical' }}">
<name><text>{{ template.id }} {{ "%02d" % loop.index }}</text></name>
<questiontext format="html"><text><![CDATA[{{ question.prompt | moodle }}
{% if question.plot %}
<p><img src="@@PLUGINFILE@@/plot.png" alt="{{ question.plot | description }}" width="448" class="img-fluid"></p>
{% endif %}
{# Moodle reads 3/16 as 3, and in its English interface 0,25 as 25. #}
{% if question is not choice %}
<p><small>{{ localize_text(
  "Type a decimal number with a point, not a fraction.",
  "Wpisz liczbę dziesiętną, nie ułamek zwykły. Jeśli masz Moodle po angielsku, użyj kropki zamiast przecinka.") }}</small></p>
{% endif %}
]]></text>
{% if question.plot %}
<file name="plot.png" path="/" encoding="base64">{{ question.plot | png }}</file>
{% endif %}
</questiontext>
<generalfeedback format="html"><text><![CDATA[{{ question.solution | moodle }}]]></text></generalfeedback>
<defaultgrade>1</defaultgrade>
{% if question is choice %}
<single>true</single><shuffleanswers>true</shuffleanswers><answernumbering>ABCD</answernumbering>
{% for choice in question.choices %}
<answer fraction="{{ 0 if choice.mistake else 100 }}" format="html"><text><![CDATA[{{ choice.text | moodle }}]]></text>{{ render_feedback(choice.mistake or "") }}</answer>
{% endfor %}
{% else %}
{{ render_number(question.answer, 100, question.tolerance, "") }}
{% for wrong_answer in question.wrong_answers %}
{{ render_number(wrong_answer.value, 0, question.tolerance, wrong_answer.mistake) }}
{% endfor %}
{% endif %}
</question>
{% endfor %}
{% endfor %}
</quiz>
