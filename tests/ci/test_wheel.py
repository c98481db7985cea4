"""The wheel, installed outside the checkout."""

from installing import environment


def test_the_wheel_plays_with_no_extras_and_under_any_hash_seed(wheel, tmp_path, cli):
    run = environment(tmp_path, wheel)
    installed = {
        line.split()[0].split("==")[0].replace("_", "-") for line in run("pip", "freeze").splitlines()
    }
    assert installed == {
        "attrs",
        "cattrs",
        "pluggy",
        "polib",
        "sapiens-rules",
        "tomli-w",
        "typing-extensions",
    }
    for promos in [], ["--plugin=mountain-tiles", "--plugin=double-tiles"]:
        games = {run("sapiens-rules", "demo", "--seed=1", *promos, PYTHONHASHSEED=seed) for seed in "012"}
        assert games == {cli("demo", "--seed=1", *promos).out}
    for command, extra in ("simulate", "lab"), ("compare", "lab"), ("check", "testing"):
        (line,) = run("sapiens-rules", command, status=2).splitlines()
        assert line.endswith(f'extra "{extra}"')
    assert 'extra "pettingzoo"' in run("python", "-c", "import sapiens_rules.pettingzoo", status=1)
