"""Small files, and ways to run the command line on them."""

import json

from click.testing import CliRunner

from perceptron_lab.cli import main

TEXTBOOK = "x1,x2,y\n3,3,1\n4,3,1\n1,1,-1\n"
XOR = "x1,x2,y\n0,0,-1\n0,1,1\n1,0,1\n1,1,-1\n"
THREE_CLASSES = "x1,x2,y\n0,0,甲\n1,1,乙\n-1,1,丙\n"


def table(folder, text=TEXTBOOK, name="data.csv", encoding="utf-8"):
    (folder / name).write_text(text, encoding)
    return folder / name


def run(*arguments, locale="C", charset="utf-8"):
    runner = CliRunner(charset=charset, env={"LC_ALL": locale}, catch_exceptions=False)
    return runner.invoke(main, [str(argument) for argument in arguments])


def answer(*arguments):
    done = run(*arguments, "--json")
    assert done.exit_code == 0, done.stderr
    return json.loads(done.stdout)


def refusal(*arguments):
    done = run(*arguments)
    assert (done.exit_code, done.stdout) == (2, "")
    (message,) = done.stderr.splitlines()
    return message
