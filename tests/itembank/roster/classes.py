"""A class list, and signing in from a script."""
from itembank.exam.exams import EXAM, write_rows

CLASS = [{"id": "ada", "name": "Ada Lovelace", "group": "7B", "extra time": ""},
         {"id": "bo", "name": "Bo Nguyễn", "group": "7B", "extra time": 50},
         {"id": "cy", "name": "Cy Okafor", "group": "7A", "extra time": ""}]


def enrol(tailor, people=CLASS, *options):
    """The new PINs, by id."""
    listed = tailor.json("exam", "roster", EXAM, write_rows("class.csv", people), *options)
    return {person["id"]: person["pin"] for person in listed["people"] if person["pin"]}


def roster(tailor):
    return {person["id"]: person for person in tailor.json("exam", "roster", EXAM)["people"]}


def sign_in(tailor, *lines, status=0, address="192.0.2.1"):
    """The address only labels the guesses; nothing connects to it."""
    return tailor("take", EXAM, "--sign-in", status=status, env={"SSH_CONNECTION": f"{address} 1"},
                  input="".join(f"{line}\n" for line in lines))


def scores(tailor, exam=EXAM):
    return {(row["examinee"], row["attempt"]): row["theta"] for row in tailor.json("results", exam)}
