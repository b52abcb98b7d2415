"""Reading a class list, as people paste it and spreadsheets save it."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from arena.accounts import classes, teams
from arena.accounts.class_lists import MOST_BYTES, MOST_NAMES, read, text_of
from arena.accounts.models import User
from arena.refusals import Refused
from tests.teams.people import browser_of

THREE = ["ann", "jose.garcia", "Zoë"]
TABLE = "Liste de la classe 9B;;\n;;\nNom;Prénom;Nom d'utilisateur\nLee;Bob;ANN\n;;\n"
TABLE += 'García;José;Jose.Garcia\n"Müller; Dr";Zoë;ZOË\n'


@pytest.fixture(autouse=True)
def people(db):
    User.objects.bulk_create(User(username=name) for name in ("bob", "jose.garcia", "Zoë", "student"))
    return User.objects.create(username="ann", email="a.lee@example.org", first_name="Ann", last_name="Lee")


def found(text):
    reading = read(text)
    assert reading.problems == [], text
    return [person.username for person in reading.people]


def test_a_list_gives_the_same_people_however_it_is_laid_out():
    for text in [
        "ann\njose.garcia\nZoë",
        "ann, jose.garcia,zoe\N{COMBINING DIAERESIS}",
        "ann jose.garcia zoë",
        "ann, jose.garcia,\nzoë.",
        "1. @Ann\r\n2. jose.garcia\N{NO-BREAK SPACE}\r\n\r\n- zoë\N{ZERO WIDTH SPACE}",
        "Year 9, autumn\nann\njose.garcia\nzoë",
        "Year 9 autumn\n\nAnn Lee\nJOSÉ GARCÍA\nZoe",
        "Students\nUSERNAME\nann\njose.garcia\nUSERNAME\nzoë",
        "sep=;\nUser name;Tutor\nann;bob\njose.garcia;bob\nzoë;bob",
        "Class 9B;;\n1;Lee;ann\n2;García;jose.garcia\n3;Müller;zoë",
        "Last name,First name,Mark\nLee,Ann,3\nGarcía,José,4\n,Zoë,5",
        'Name,Mark\n"Lee, Ann",3\n"García, José",4\nZoë,5',
        "A.Lee@example.org\njose.garcia\nzoë",
        "Lee;ann;Pupil\nGarcía;jose.garcia;Pupil\nMüller;zoë;Pupil",
        "Teacher:;bob\nStudent;Login\nAnn;ann\nJosé;jose.garcia\nZoë;zoë",
        TABLE,
        TABLE.replace(";", "\t"),
        TABLE.replace(";", ","),
    ]:
        assert found(text) == THREE, text


def test_a_file_gives_the_same_people_in_any_encoding():
    for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp1252"):
        assert found(text_of(TABLE.replace("\n", "\r\n").encode(encoding))) == THREE, encoding


def test_someone_called_as_a_heading_is_hides_nobody():
    assert found("ann\nstudent\nbob") == ["ann", "student", "bob"]
    assert found("student\nann") == ["student", "ann"]


def test_what_was_taken_for_granted_is_said():
    assert read("Year 9\nann\nJosé García").remarks == [
        "Row 1 was taken as a title (“Year 9”).",
        "“José García” was taken to be jose.garcia.",
    ]


def test_a_name_that_fits_nobody_or_several_is_reported_with_its_row(people):
    User.objects.create(username="jose_garcia")
    teams.create(people, "Rooks")
    reading = read("Title\nName;Username\nBob;bbo\n\nJ;José García\nBob;\nR;rooks\nH;house\nA;ann")
    assert reading.people == [people]
    assert reading.problems == [
        "Row 3: nobody has signed up as “bbo”.",
        "Row 5: “José García” fits jose.garcia and jose_garcia. Write the username.",
        "Row 6: the username is missing (“Bob”).",
        "Row 7: Rooks is a team. List its members.",
        "Row 8: nobody has signed up as “house”.",
    ]
    assert read("annn\nbob").problems == ["Row 1: nobody has signed up as “annn”."]
    assert read("ann, bbo\nbob, zoë").problems == ["Row 1: nobody has signed up as “bbo”."]


def test_a_first_name_is_not_taken_for_a_strangers_username():
    assert read("First name;Surname\nBob;Stone\nAnn;Lee").problems == [
        "Row 2: nobody has signed up as “Bob Stone”."
    ]


def test_a_list_that_cannot_be_read_is_refused_with_the_cause():
    for content, cause in {
        b"PK\x03\x04...": "Save it as CSV",
        bytes(range(256)): "not text",
        b"x" * (MOST_BYTES + 1): "100 kB",
        b"ann\n" * (MOST_NAMES + 1): "2,000 names",
        b'ann;x\nbob;"y\nzoe;z': "Row 2 has a quotation mark",
        b"Username\n\n": "no name",
        b"1;ann;bob\n2;zoe;student": "Put the heading Username",
    }.items():
        with pytest.raises(Refused, match=cause):
            read(text_of(content))


def test_a_refused_list_adds_nobody_and_comes_back_to_be_corrected(staff):
    year, client = classes.create("Year 9"), browser_of(staff)
    file = SimpleUploadedFile("9b.csv", "Username\r\nZoë\r\n<b>bbo".encode("cp1252"))
    page = client.post(year.get_absolute_url(), {"names": "ann", "file": file})
    assert "Row 3: nobody has signed up as “&lt;b&gt;bbo”." in page.text
    assert "Add only the 2 found" in page.text
    assert not year.students.exists()

    again = {name: page.context["form"][name].value() for name in ("names", "from_file")}
    assert again == {"names": "ann", "from_file": "Username\r\nZoë\r\n<b>bbo"}
    page = client.post(year.get_absolute_url(), again | {"skip": ""}, follow=True)
    assert "Added 2 students. Left out 1 name. New: ann and Zoë." in page.text
    mended = SimpleUploadedFile("9b.csv", b"Username\nZoe\nbob")
    page = client.post(year.get_absolute_url(), again | {"file": mended}, follow=True)
    assert "Added 1 student. 2 were in the class already." in page.text
    assert [person.username for person in classes.students_of(year)] == ["ann", "bob", "Zoë"]
