"""What poll tables call things, in the languages that they are commonly kept in.

Each pattern is matched against a text's words: lower case, no accents, one space between.
"""

import re
from functools import lru_cache

from reporter.polls.text import words


def whole(choices: str) -> str:
    """A pattern for a text that is one of these, and nothing more."""
    return f"^(?:{choices})$"


def within(choices: str) -> str:
    """A pattern for a text that has one of these among its words."""
    return rf"\b(?:{choices})\b"


# Patterns stay strings, since a compiled one is hashed anew at every look in the cache.
@lru_cache(maxsize=2**16)
def says(pattern: str, text: str) -> bool:
    """Whether a text fits a pattern, as it is written or with its CamelCase parted into words."""
    spellings = {text, re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z])", " ", text)}
    return any(re.search(pattern, " ".join(words(spelling))) for spelling in spellings)


# Cells
MISSING = whole(
    "|n ?a|nan|null|none|nil|n ?[cdpr]|k ?a|tb[acd]|x|unknown|missing|not (available|asked|"
    "applicable|polled|reported|given|provided|included|stated|published|disclosed|known)|"
    "undisclosed|unbekannt|inconnu|did not (exist|stand|run|contest)"
)
_ELECTION = (
    r"elections?|results?|resultats?|resultados?|referendum|elecciones|elezioni|eleicoes|"
    r"\w*wahl(ergebnis)?|(riksdags)?val(et|resultat)|\w*valg(et|resultat)?|\w*verkiezing(en)?|"
    r"wybory|\w*vaalit|vaalitulos|volby|valasztas|alegeri|izbori|volitve|rinkimai|valimised|secim|"
    r"εκλογες|выборы|вибори|총선|대선"
)
ELECTION_WORD = within(_ELECTION)
ELECTION = (
    rf"\b({_ELECTION})( \d+)*$|^(actual|ge ?\d+|\d+ ge)$"
    r"|^(elections?|resultats?|elecciones|elezioni|eleicoes|wybory) "
    r"(results?|presiden|legislativ|europe|general|parlament|politiche|day$|de |\d)"
    # With a year, the word may stand anywhere, unless the name is that of a poll.
    rf"|^(?!.*\b(poll|survey|study|model|mrp)\b)(?=.*\b(19|20)\d\d\b).*\b({_ELECTION})\b"
)
# Names that no firm has, whatever sample stands beside them.
RESULT = whole(
    r"(\d+ )*((actual|final|official|general|federal|election) )*(results?|election)( \d+)*"
)
ABOUT_AN_ELECTION = within(
    "pre|post|before|after|since|last|previous|prior|next|vor|nach|avant|apres"
)
SUMMARY = (
    r"\bexit( polls?\b|$)|\baverage( \d+ \w+)?$|\bpoll of polls\b|^(totals?|sum|mean|durchschnitt|"
    r"(moyenne|promedio|media)(( des?| dei)? (sondages|encuestas|sondaggi))?|mittelwert|gemiddelde|"
    r"(gennem|gjennom|genom)?snitt?|keskiarvo|srednia|prumer|atlag|ortalama)$"
)
NATIONAL = whole(
    r"|national\w*|nation ?wide|nat|federal|all( polls)?|overall|total|bund|whole country"
)
POPULATIONS = {
    "lv": whole("lv|likely( voters?)?"),
    "rv": whole("rv|(registered|enrolled)( voters?)?"),
    "v": whole("v|voters?"),
    "a": whole("a|all|(all )?adults?"),
}

# Column labels
UNDECIDED = within(
    r"und|undec\w*|uncertain|uncommitted|unsure|unknown|not sure|(dont|do not) know|dk\w{0,2}|"
    r"no (opinion|answer|vote|response|preference)|refused?|(would not|wont|will not|not) vot\w+|"
    r"non ?voters?|none|neither|nobody|no one|cant say|wnv|abst\w*|blank|spoilt|invalid|"
    r"indecis\w*|nsp\w?|ne se prononce\w*|sans opinion|aucun|(votes? )?blancs? (et |ou )?nuls?|"
    r"ns ?n[cr]|n[oa]o? sabe\w*|nao respond\w+|ningun[oa]?|nenhum|(votos?|en|em) b[lr]ancos?|"
    r"^b[lr]ancos?$|nulos?|nul[ls]?|bni|non s[ao]|astenuti|bianche|unentschl\w+|unentschieden|"
    r"ungultig\w*|blanka|spoiled|viciados?|no precisa|no (contesta|responde|vota\w*)|^b n$|^k a$|"
    r"protesto|fikrim yok|cevap yok|tidak (tahu|jawab)|^tt tj$|ei oska\w*|nezin\w+|ne zna\w*|"
    r"weiss nicht|keine angabe|nichtwahler|weet niet|geen mening|osakra|vet (ej|inte|ikke)|"
    r"ved ikke|usikre|tvivlere|eos|ei osaa sanoa|niezdecydowani|nie wiem|trudno powiedziec|"
    r"nerozhodnut\w+|nevi(m|em)?|bizonytalan\w*|nehotarat\w*|neodlucn\w+|kararsız\w*|kararsiz\w*|"
    r"αναποφασιστοι|не определил\w+|не визначил\w+|затрудн\w+ ответить|무응답|모름|없음|부동층|"
    r"не поиду|не стал бы|わからない|支持(政党)?なし|未定|未決定|未表態|無意見|무당층"
)
OTHERS = within(
    r"oth|others?|someone else|autres?|sonst\w*|andere\w?|ubrige|overige?|otr[oa]s|"
    r"outr[oa]s|altr(i|e|es)|ovr\w*|øvr\w*|andr[ae]$|annat|muut?|muud|kit(i|os)|citi|inne|inni|"
    r"ostatni|jine|ostal[ie]|drug[ie]|egyeb|altele|alte partide|diger\w*|lainnya|αλλ[αο]|λοιπα|"
    r"ulejaanud|parejie|^rest(o|e|en|antes)?$|demas|pozostał\w+|^ine$|adrir|annad|"
    r"други[е]?|остали|прочие|інші|іншыя|te tjere\w*|tjera|besteak|eraill|oħrajn|lain lain|"
    r"iba pa|khac|სხვა|այլ|אחרים|기타|その他|其他|अन्य|อื่น ?ๆ"
)
# What a config may call a remainder, besides the others.
REMAINDER = within(r"remainder|minors?|small(er)?|independents?|ind")
_SAMPLE = (
    r"sample ?size|sample|respondents|echantillon|befragte|stichprobe\w*|muestra|amostra|"
    r"campione|proba|steekproef|urval"
)
SAMPLE = within(_SAMPLE)
SIZE = whole(r"n|sample ?(size)?|size|base|entrevistas|interviews|tamano|respondenten|otos")
NO_ANSWER = within(
    r"margine?|marge[nm]?|moe|(std)?err(or)?|erreur|errore|erro|fehler\w*|"
    r"lead|net\w*|spread|gap|majority|swing|change|diff\w*|sum|turnout|"
    r"abs|resp|participation|precision|weight|ids?|year|week|wave|days|seats|grade|"
    r"(poll\w*|transparency) ?(rating|score)|total(?! (dis)?(approv|satisf))|"
    rf"response rate|vorsprung|ecart|vantaggio|ventaja|{_SAMPLE}"
)
# Labels that usually mean something else, but that parties have taken too.
ALSO_A_PARTY = whole(r"dk\w?|nsp|tpp|tcp|good|pos|id|change \w+")
YEARS = whole("year|annee|jahr|ano|anno|jaar|rok")
AGGREGATOR = within(r"aggregat(or|ors|ion)")
OFFICE = within(
    r"approv\w+|satisf\w+|favou?r\w+|popular\w+|ratings?|performance|results?|shares?|per ?cent|"
    r"pm|prime minister|president\w*|premier|chancellor|government"
)
_PLACES = "state|region|province|electorate|constituency|subgroup"
# Columns in which a blank means the whole country; those that part electorates; and looser ones.
PLACE = whole(_PLACES)
ELECTORATE = whole(f"{_PLACES}|scope|country|parliament")
SCOPE = whole(f"{_PLACES}|scope|country|parliament|area|geography|coverage|level")
POPULATION = whole("population|pop|sample type|voter type|universe")

# Headings that only divide one run of polls by time, such as "2025" or "Campaign period".
PERIOD_WORDS = whole(
    r"\d+|opinion|polls?|polling|conducted|campaign|period|pre|post|official|during|before|after|since|"
    r"until|in|from|to|and|the|of|for|early|late|present|year|[qh]\d|annee|en|sondages|elections?"
)
