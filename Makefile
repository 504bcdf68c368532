PYTHON ?= python3
BIN := .venv/bin
LOANS := examples/data/lending_club.csv --label status --positive bad
SCORES := --score int_rate --score grade --order grade=A,B,C,D,E,F,G
REPORT := --by term --cost-fn 8 --cost-fp 1 --title "Lending Club loans, 2016"

.PHONY: app demo test lint docs reference bench fuzz frameworks platforms clean

demo: .venv/.aurocs
	@mkdir -p out
	$(BIN)/aurocs --version
	$(BIN)/aurocs auc $(LOANS) $(SCORES)
	$(BIN)/aurocs curve $(LOANS) $(SCORES) -o out/roc.png
	$(BIN)/aurocs report $(LOANS) $(SCORES) $(REPORT) -o out/report.html
	$(BIN)/aurocs report $(LOANS) $(SCORES) $(REPORT) --for credit -o out/report.docx

app: .venv/.aurocs
	@$(BIN)/aurocs app

test: .venv/.group-test
	$(BIN)/pytest -q --numprocesses auto --maxprocesses 4 --dist loadgroup

lint: .venv/.group-lint .venv/.group-test .venv/.spark
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: .venv/.group-docs
	$(BIN)/mkdocs build --strict

reference: .venv/.aurocs
	$(BIN)/python docs/reference/make.py

bench: .venv/.group-bench $(if $(filter cluster,$(SUITES)),.venv/.spark) $(if $(filter training,$(SUITES)),.venv/.group-torch)
	$(BIN)/python -m benchmarks $(SUITES)

fuzz: .venv/.group-fuzz
	nice $(BIN)/python -m fuzz $(TARGETS)

# In an environment of their own, since they take several GB and pin NumPy.
frameworks:
	$(PYTHON) -m venv .venv-frameworks
	.venv-frameworks/bin/pip install --quiet "pip>=25.1"
	.venv-frameworks/bin/pip install --quiet . --group frameworks
	AUROCS_REQUIRE_FRAMEWORKS=1 .venv-frameworks/bin/pytest -q -m frameworks tests/inputs/test_frameworks.py tests/training/test_recipes.py

platforms:
	platforms/arm
	platforms/windows

clean:
	rm -rf .venv .venv-frameworks build out site

.venv/.pip:
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet "pip>=25.1"
	@touch $@

.venv/.aurocs: .venv/.pip pyproject.toml CMakeLists.txt $(wildcard native/* native/*/*)
	$(BIN)/pip install --quiet --editable .
	@touch $@

.venv/.group-%: .venv/.aurocs
	$(BIN)/pip install --quiet --group $*
	@touch $@

.venv/.spark: .venv/.aurocs
	$(BIN)/pip install --quiet "pyspark[connect]>=4.0"
	@touch $@
