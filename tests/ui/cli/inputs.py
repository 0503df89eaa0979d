"""Small inputs, written to the working directory."""
from pathlib import Path

B3 = "id,a,b\ni1,1.2,-1\ni2,0.8,0\ni3,1.5,1\n"


def write(name, text):
    Path(name).write_text(text, encoding="utf-8")
    return name


def many_answers(count, last=""):
    """Answers to B3."""
    rows = (f"p{n},{n & 1},{n >> 1 & 1},{n >> 2 & 1}\n" for n in range(count))
    return write("answers.csv", "id,i1,i2,i3\n" + "".join(rows) + last)
