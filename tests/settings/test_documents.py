import json
from pathlib import Path

import pytest

from sim.core.errors import InputError
from sim.settings.documents import parse_document

SAMPLES = {
    "c.toml": '# Zoë\n[Colony]\nPopulation = 30\n[council]\nmode = "Competitive"\n',
    "c.YML": "# Zoë\nColony:\n  Population: 30\ncouncil:\n  mode: Competitive\n",
    "c.json": '{\n"Colony": {"Population": 30.0},\n"council.mode": "Competitive"\n}\n',
}


def parse(name, text):
    return parse_document(text, Path(name))


def laughs(levels):
    lines = [f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]" for n in range(1, levels)]
    return "\n".join(["a0: &a0 [1, 1]", *lines])


@pytest.mark.parametrize("name", SAMPLES)
@pytest.mark.parametrize(
    ("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r")]
)
def test_files_as_people_save_them(config, name, encoding, newline):
    settings = config(SAMPLES[name].replace("\n", newline).encode(encoding), name).settings
    assert (settings.colony.population, settings.council.mode) == (30, "competitive")


@pytest.mark.parametrize("name", SAMPLES)
def test_no_break_spaces_are_named_as_the_cause(name, config):
    with pytest.raises(InputError, match="Line 1 has a no-break space"):
        config("\xa0" + SAMPLES[name].replace(" ", "\xa0"), name)


@pytest.mark.parametrize("name", SAMPLES)
def test_an_empty_file_gets_a_warning(config, name):
    (warning,) = config("\n", name).warnings
    assert warning.endswith(f"{name} is empty, and changes nothing.")


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("010", 10),
        ("08", 8),
        ("0x10", 16),
        ("1_000", 1000),
        ("1e-3", 0.001),
        ("-.5", -0.5),
        ("1:30", "1:30"),
        ("1-5", "1-5"),
        ("2030-13-45", "2030-13-45"),
        ("'010'", "010"),
        ("no", False),
    ],
)
def test_yaml_numbers_mean_what_they_look_like(text, value):
    assert parse("c.yaml", f"on: {text}") == {"on": value}


@pytest.mark.parametrize("mark", ['"', "'", '"' * 3, "'" * 3])
def test_dots_in_toml_text_are_no_nesting(mark):
    dotted = "a" + ".a" * 70
    text = f"# it's {dotted}\nname = {mark}{dotted}{mark}\n"
    assert parse("c.toml", text) == {"name": dotted}
    with pytest.raises(InputError, match="16 levels"):
        parse("c.toml", f"{text}{dotted} is never parsed")


def test_empty_yaml_documents_do_not_count():
    assert parse("c.yaml", "---\n# A heading\n---\na: 1\n---\n") == {"a": 1}


def test_yaml_aliases_and_merges_work():
    assert parse("c.yaml", "a: &x {p: 1, q: 2}\nb: {<<: *x, q: 3}")["b"] == {"p": 1, "q": 3}


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("c.toml", "a = 1\nb = \n", "not valid TOML.*line 2"),
        ("c.toml", "a = 1\na = 2\n", "line 2"),
        ("c.json", '{\n"a": 1,,}', "not valid JSON.*line 2"),
        ("c.json", '{"a": 1, "a": 2}', "'a' twice"),
        ("c.json", "[1]", "keys and values"),
        ("c.yaml", "a:\n\tb: 1", "line 2.*not tabs"),
        ("c.yaml", "a: 1\na: 2", "line 2.*'a' is given twice"),
        ("c.yaml", "a: 1\n---\nb: 2", "holds 2 YAML documents"),
        ("c.yaml", "a: &x 1\nb: &x 2", "line 2.*duplicate anchor.*second occurrence"),
        ("c.yaml", "? [a]\n: 1", "not plain text"),
        ("c.yaml", "a: !!python/name:len", "not valid YAML"),
        ("c.yaml", "a: !!bool maybe", "not valid YAML"),
        ("c.yaml", "a: !!binary AAAA", "not valid YAML"),
        ("c.yaml", "just words", "keys and values"),
    ],
)
def test_a_broken_file_is_named(name, text, message):
    with pytest.raises(InputError, match=f"{name}.*{message}"):
        parse(name, text)


NEW_FIELDS = [f"field{number}" for number in range(196)]
OVER_A_LIMIT = {
    "size": ("c.toml", "#" * 1_000_001, "1,000,000 bytes"),
    "toml lists": ("c.toml", "a = " + "[" * 100_000, "16 levels"),
    "toml dots": ("c.toml", "a" + ".a" * 400_000 + " = 1", "16 levels"),
    "toml inline dots": ("c.toml", "b = {a" + ".a" * 400_000 + " = 1}", "16 levels"),
    "json lists": ("c.json", '{"a": ' + "[" * 500_000, "16 levels"),
    "json tables": ("c.json", '{"a": ' * 17 + "1" + "}" * 17, "16 levels"),
    "json dots": ("c.json", '{"a' + ".a" * 100_000 + '": 1}', "16 levels"),
    "json values": ("c.json", '{"a": [' + "1," * 50_000 + "1]}", "50,000 values"),
    "yaml tables": ("c.yaml", "{a: " * 17 + "}" * 17, "16 levels"),
    "yaml lists": ("c.yaml", "a: " + "[" * 500_000, "nesting"),
    "yaml aliases": ("c.yaml", "a: &a 1\nb: [" + "*a," * 101 + "]", "100 aliases"),
    "yaml laughs": ("c.yaml", laughs(11), "50,000 values"),
    "yaml cycle": ("c.yaml", "a: &a [*a]", "50,000 values"),
    "entries": (
        "c.yaml",
        "patterns.selection.options: [" + "sequential," * 201 + "]",
        "200 entries",
    ),
    "text": ("c.yaml", "name: " + "x" * 900_000, "500 characters"),
    "name": ("c.json", '{"specializations": {"' + "x" * 900_000 + '": {}}}', "100 characters"),
    "fields": ("c.json", json.dumps({"councils.a.specializations": NEW_FIELDS}), "over 200"),
    "timeline": ("c.json", '{"timeline": [' + "{}," * 5000 + "{}]}", "5,000 entries"),
}


@pytest.mark.parametrize("case", OVER_A_LIMIT)
def test_input_past_a_limit_is_refused_in_a_short_message(config, case):
    name, text, limit = OVER_A_LIMIT[case]
    with pytest.raises(InputError, match=f"{name}.*{limit}") as error:
        config(text, name)
    assert len(str(error.value)) < 500
