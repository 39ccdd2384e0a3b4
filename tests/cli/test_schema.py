"""The JSON Schema and the loader agree."""
import copy
import json
import re

import jsonschema

from support import SOURCE, CliTest

SCHEMA = json.loads((SOURCE / "cases/case.schema.json").read_text())
VALIDATOR = jsonschema.Draft7Validator(SCHEMA)


def places(value, path=()):
    yield path, value
    if isinstance(value, (dict, list)):
        for key in (value if isinstance(value, dict) else range(min(len(value), 1 if path[-1:] != ("steps",) else 99))):
            yield from places(value[key], path + (key,))


def changed(case, path, value):
    result = parent = copy.deepcopy(case)
    for key in path[:-1]:
        parent = parent[key]
    parent[path[-1]] = value
    return result


class Schema(CliTest):
    def test_both_take_every_shipped_file(self):
        jsonschema.Draft7Validator.check_schema(SCHEMA)
        files = [*SOURCE.glob("cases/suite/*.json"), *SOURCE.glob("examples/cases/*.json"), SOURCE / "tests/data/format-1/every-key.json"]
        for file in files:
            VALIDATOR.validate(json.loads(file.read_text()))
        self.fogcheck("validate", *files)

    def test_both_refuse_a_wrong_type_word_or_key_anywhere(self):
        mutants = []
        for case in json.loads((SOURCE / "tests/data/format-1/every-key.json").read_text())["cases"]:
            for path, value in places(case):
                if path and path[0] not in ("name", "description"):
                    mutants.append(changed(case, path, "nonsense"))
                if isinstance(value, dict):
                    mutants.append(changed(case, path + ("nonsense",), 1))
        self.assertGreater(len(mutants), 200)
        for number, mutant in enumerate(mutants):
            self.assertFalse(VALIDATOR.is_valid(mutant), mutant)
            self.write(f"bad/{number}.json", {**mutant, "name": f"m{number}"})
        refused = set(re.findall(r"^bad/(\d+)\.json", self.fogcheck("validate", "bad", code=2), re.M))
        self.assertEqual([mutant for number, mutant in enumerate(mutants) if str(number) not in refused], [])

    def test_the_kept_schema_is_the_one_that_the_tables_give(self):
        self.assertEqual(json.loads(self.fogcheck("schema")), SCHEMA, "run: fogcheck schema > cases/case.schema.json")
