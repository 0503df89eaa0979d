"""Helpers shared by the tests of simulate, tune and bank check."""
import csv
import shlex


def generate(tailor, *options, name="bank.csv"):
    tailor("bank", "generate", "--out", name, *options)
    return name


def rows(path):
    with open(path, newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def column(table, name):
    return [float(row[name]) for row in table]


def flags(text):
    return shlex.split(text)
