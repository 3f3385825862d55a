"""What labels and headings hint at, beyond the words that the reader knows.

A label is only a hint. Where none is recognised, a column is judged by its cells.
"""

import re

from reporter.polls.text import key, words
from reporter.polls.vocabulary import SAMPLE, says, whole, within

# Dates
START = within(r"start\w*|from|begin\w*|debut|von|ini[cz]io|desde|fra|od|alku")
END = within(r"end\w*|to|until|last|fin|fine|final|fim|bis|finish\w*|hasta|til|do|slut|loppu")
FIELDWORK = within(r"field\w*|conducted|administered|period|terrain|\w*zeitraum|campo")
NOT_FIELDWORK = within(r"created\w*|updated|added|election|modified|timestamp|model ?date")
RELEASE = within(r"publ\w*|pubbl\w*|releas\w*|veroffentl\w*|divulga\w+")
YEAR = within("year|yr|annee|jahr|ano|anno|jaar|rok|ar|aar|vuosi|ev|yıl|godina|год|년|年")
MONTH = within(
    "month|mon|mois|monat|mes|mese|maand|miesiac|manad|maned|maaned|kuukausi|mesic|honap|ay|"
    "mjesec|месяц|월|月"
)
DAY = within("day|jour|tag|dia|giorno|dag|dzien|paiva|den|nap|gun|dan|день|일|日")

# Other columns that describe a poll. Each role has its labels from the likeliest down.
POLLSTER = (
    whole(r"pollsters?|polling ?(firm|company|house|institute|organi[sz]ation)|firm"),
    within(r"pollster|firm|company|institut\w*|istituto|brand|organi[sz]ation"),
    within(
        r"sondeur|encuestadora?|empresa|casa|house|agen(cy|tura|cija)|sondage|poll source|bureau|"
        r"peiler|byra|pracownia|osrodek|intezet|조사기관"
    ),
    whole("poll(ing)?|source|polled by"),
)
# A table that has none of these labels is in a language that is not known.
DETAILS = (*POLLSTER, SAMPLE, FIELDWORK, START, END, MONTH, within("dates?|datum|dat[ao]|fecha"))
METHOD = within(r"met?h?od\w*|mode")
LEADER = whole(
    r"(leader|president|politician|prime minister|person)( name)?|pm|premier|chancellor|subject|"
    r"lider|presidente|politiker|personnalite|politico"
)
PERSON = whole(r"name|nom|nombre|nome|who|candida\w+( name)?")
LINK = whole("url|link|source url|source")
# Text that says nothing of what was asked, or of whom.
ASIDE = within(
    r"clients?|sponsor\w*|commission\w+|publisher|media|medio|outlet|commanditaire|committente|"
    r"auftraggeber|contratante|notes?|comments?|remarks?|source|url|link|ids?|grade|lead|partisan"
)

# The long layout
ANSWER = (
    whole(r"answer|choice|response|option|respuesta|reponse|antwort"),
    within(r"candida\w+|kandidat\w*"),
    within(r"part(y|i|ei|ido|ito|ij|ia)"),
)
SHARE = whole(
    r"pct|per ?cent(age)?|(vote )?share|value|support|result|total|national|all|overall|"
    r"pourcentage|prozent|porcentaje|valore?|wert"
)
QUESTION = within(r"type|question|measure|series|variable|indicator|contest")
ROUND = within(r"round|tour|turno|vuelta|wahlgang|tura|kolo")
RACE = whole(r"(race|district|riding|seat|county|city|office)( (id|name|code))?")
FIRST = within(r"1|1st|1er?|1[oa]|first|premier|prim(er|era|eiro|o)|erster|pierwsza")
SCENARIO = within(r"e?scenario\w*|cenario|szenario|hypothes\w+|hipotes\w+|ipotesi|question id")

# Ratings
APPROVE = within(
    r"approv\w+|satisf\w+|pos|positi\w+|fav(ou?rable)?|good|great|excellent\w?|well|confiance|"
    r"bonne|zufrieden|gut|apr[ou]e?[bv]\w+|buen[ao]|excelente|bom|boa|otim[ao]|soddisfatt\w|"
    r"fiducia|tevreden|nojda?|fornøyd|tilfreds|zadowol\w+|긍정"
)
DISAPPROVE = within(
    r"d[ie]s?sapp?r[ou]e?[bv]\w+|reprova\w*|(dis|un|in)s[ao](t|dd)isf\w+|neg|negati\w+|"
    r"(un|de|des)fav(ou?rable)?|bad(ly)?|poor|terrible|horrible|awful|mecontents?|mauvaise|"
    r"(pas|no) (confiance|satisf\w+)|not (at all |very )?(satisfied|good|well)|unzufrieden|"
    r"(weniger|nicht) (zufrieden|gut)|schlecht|mal[ao]|ruim|pess?im[ao]|sfiducia|ontevreden|"
    r"missnojda?|misfornøyd|utilfreds|niezadowol\w+|부정"
)
NEUTRAL = within(r"neutral\w?|neutre|neither|fair|average|regular|mixed|so so")
DEGREE = within(
    r"strong(ly)?|somewhat|very|fairly|quite|rather|tend|to|not|at|all|total|tres|plutot|assez|"
    r"a lot|a little|much|some|pas|sehr|eher|weniger|gar|nicht|muy|mucho|algo|poco|muito|"
    r"molto|zeer|mycket|ganska"
)
RATING_TOPIC = within(r"approval|ratings?|popularit\w+|satisfaction|favou?rability")

# Other questions
CONTEST = within(r"tpp|2pp|2cp|tcp|twopp|(two|2) (party|candidate)|run ?off|second round")
PREFERRED = within(
    r"ppm\d*|(preferred|better|best) (pm|prime minister|premier|leader|president|chancellor)|"
    r"kanzlerfrage|direktwahl"
)
NATIONWIDE = within(r"nat|national|all|total")
REFERENDUM = within(r"referend\w+|plebiscit\w+|abstimmung")
# One of these among the answers makes a question no election.
OPINION = within(
    r"direction|track|richtung|camino|rumbo|caminho|rumo|direzione|direccion|kierunk?\w*|irany\w*|"
    r"smer[eo]m|suunta\w*|retning|riktning|richting|optimist\w*|pessimist\w*|independence"
)
# Only an election has blank or spoilt ballots.
BALLOT = within(r"b[lr]an[ck]\w*|nul[lo]?s?|bni|b n|spoil\w+|invalid|viciados?|ungultig\w*")
SEATS = within(r"seats?|mandat\w*|sitze|sieges|escanos|seggi|zetels")
FOR = within(
    r"yes|oui|ja|si|sim|tak|ano|igen|evet|kylla|да|ναι|찬성|for|favou?r|pour|dafur|a favor|"
    r"support|agree|approve|remain|(re)?join|right (direction|track)|better|apruebo"
)
AGAINST = within(
    r"no|non|nein|nej|nei|nee|nao|nie|ne|nem|hayır|ei|нет|οχι|반대|against|contr[aeo]|dagegen|"
    r"oppose\w?|disagree|leave|stay out|wrong|worse|reject|rechazo"
)
BOUND = whole(r"hi|lo|high|low|upper|lower|min|max")
# Words of a rating that are also surnames, where a first name comes before them.
SURNAME = r"\w (good|great|well|poor|gut|bueno)$"
# Words of a label that name the question or the unit, and not the answer.
NOT_A_NAME = whole(
    r"tpp|2pp|2cp|tcp|twopp|ppm|pv|fp|primary|votes?|raw|pct|share|percent|preferred"
)


def spaced(label: str) -> str:
    """A label whose words run together, such as Red2pp, with a space on each side of the 2pp."""
    return re.sub(r"(?i)(2pp|2cp)", r" \1 ", label)


def negates(one: str, other: str) -> bool:
    """Whether one label is the other with a short prefix, as opposites are in many languages."""
    shorter, longer = sorted((key(one), key(other)), key=len)
    return len(shorter) > 4 and 0 < len(longer) - len(shorter) <= 4 and longer.endswith(shorter)


def graded(labels: list[str]) -> bool:
    """Whether labels are degrees, or mirror each other: very X, fairly X, fairly Y, very Y."""
    if sum(says(DEGREE, label) for label in labels) > len(labels) / 2:
        return True
    if len(labels) not in (4, 5):
        return False
    common = set.intersection(*(set(words(label)) for label in labels))
    first, second, *_, third, last = (set(words(label)) - common for label in labels)
    return bool(first & second and third & last) or negates(labels[1], labels[-2])
