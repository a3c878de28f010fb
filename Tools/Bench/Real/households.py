"""Makes up what goes with households.xml.

households.py list        prints its list of 20,000 villages
households.py COUNT       writes that many submissions, with two small photos each, into ./phone
"""

import random
import string
import sys
import uuid
from pathlib import Path

VILLAGES = 20_000
DISTRICTS = 100
chance = random.Random(1)


def elements(**answers: object) -> str:
    return "".join(f"<{name}>{answer}</{name}>" for name, answer in answers.items())


def words(count: int) -> str:
    lengths = [chance.randint(3, 9) for _ in range(count)]
    return " ".join("".join(chance.choices(string.ascii_lowercase, k=n)) for n in lengths)


def some(choices: str) -> str:
    return " ".join(chance.sample(choices.split(), chance.randint(1, 3)))


def member(age: int) -> str:
    answers = elements(name=words(2).title(), age=age, sex=chance.choice("fm"))
    answers += elements(is_child=int(age < 18))
    if 5 <= age < 18:
        answers += elements(in_school=chance.choice(["yes", "no"]))
    if age < 5:
        answers += elements(weight=round(chance.uniform(3, 20), 1))
    for _ in range(chance.randint(0, 2)):
        illness = elements(
            signs=some("fever cough rash diarrhoea"),
            began=f"2026-02-{chance.randint(1, 28):02}",
            days=chance.randint(1, 30),
        )
        answers += elements(illness=illness)
    return elements(member=answers)


def household() -> str:
    village = chance.randrange(VILLAGES)
    ages = [chance.randint(18, 80)] + [chance.randint(0, 60) for _ in range(chance.randint(0, 8))]
    litres = chance.randint(10, 400)
    visit = f"2026-03-{chance.randint(1, 28):02}T{chance.randint(8, 16):02}"
    answers = elements(start=f"{visit}:05:00.000+03:00", end=f"{visit}:50:00.000+03:00")
    answers += elements(
        place=elements(
            district=f"d{village % DISTRICTS}",
            village=f"v{village}",
            population=village % 900 + 100,
            position=f"{chance.uniform(-2, 0):.6f} {chance.uniform(35, 37):.6f} 1500.0 4.5",
            house="house.jpg",
        ),
        water=elements(
            source=chance.choice(["tap", "well", "river", "rain"]),
            litres=litres,
            treated=some("boil filter chlorine sun"),
            container="container.jpg",
        ),
    )
    answers += "".join(member(age) for age in ages)
    answers += elements(
        size=len(ages),
        children=sum(age < 18 for age in ages),
        litres_each=litres // len(ages),
        notes=words(chance.randint(1, 25)),
        meta=elements(instanceID=f"uuid:{uuid.uuid4()}"),
    )
    return f'<data id="households" version="1">{answers}</data>'


if sys.argv[1] == "list":
    print("name,label,district,population")
    for row in range(VILLAGES):
        print(f"v{row},{words(2).title()},d{row % DISTRICTS},{row % 900 + 100}")
else:
    for number in range(int(sys.argv[1])):
        instance = Path(f"phone/instances/{number:06}")
        instance.mkdir(parents=True)
        (instance / f"{instance.name}.xml").write_text(household())
        for photo in ("house.jpg", "container.jpg"):
            content = b"\xff\xd8\xff\xe0" + chance.randbytes(4000) + b"\xff\xd9"
            (instance / photo).write_bytes(content)
