"""The phrases of mathematical English that `prose` looks for. In them, a number between two NULs is a formula."""

import re

# What a clause does with its formulas
CUE = re.compile(
    r"\b(?:(?P<claims>then|we (?:have|get|obtain)|one has|it (?:holds|follows)|there (?:exists?|is|are)"
    r"|impl(?:y|ies)|since|because|yields?|gives?|so(?! that)|hence|thus|therefore|we used?|follows|where(?! \x00))"
    r"|(?P<seeks>(?:to|we|will|shall|must|now) (?:show|prove|establish|verify)|claim that"
    r"|(?:remains|suffices|enough|sufficient|need|want|left) to (?:check|argue|demonstrate|ensure))"
    r"|(?P<lets>let(?:ting)?|fix|defin(?:e|ing)|set(?:ting)?(?= \x00)|put(?:ting)?|(?<!\x00 )denot(?:e|ing)"
    r"|writ(?:e|ing)(?= \x00)|consider|tak(?:e|ing)(?= \x00)|choos(?:e|ing)|pick(?:ing)?)"
    r"|(?P<assumes>suppose|assum(?:e|ing))|(?P<ranges>for|given)|(?P<branches>if|when(?:ever)?|provided|case)"
    r"|(?P<explains>(?:where|with)(?= \x00)))\b",
    re.IGNORECASE,
)
ALTERNATIVES = re.compile(
    r"\b(?:only if|iff|equivalent|otherwise|unless|either|or|cases|contradiction|contrary)\b", re.IGNORECASE
)
ANNOUNCES = re.compile(r"(?is)^(?!.*\b(?:then|one of|equivalent)\b).*\b(?:if|suppose|assume)\b.*(?:following|:\s*$)")
WAIVED = re.compile(r"(?i)(?:\bnot|n't|\bnever|\bwithout|\bno (?:longer|need to))(?: even| need to)? $")
VERB = re.compile(r"\b(?:satisf(?:y|ies)|is|are|has|holds?|achieves|obeys|guarantees)\b")

# What is not claimed, or not for certain
ABSURD = re.compile(r"(?<!for )(?<!by )(?<!of )contradict|absurd|impossible", re.IGNORECASE)
DENIES = re.compile(
    r"(?i)\b(?:not (?:\w+ )?(?:true|follow|imply|hold|have|the case)|false|wrong|cannot(?: \w+){1,2})(?: that)?[\s:]*$"
)
HEDGES = re.compile(
    r"(?i)\b(?:hope|like to|wish|typically|usually|think of|e\.g|for (?:example|instance)|possibly|perhaps|in practice"
    r"|in passing|later|resp|one of|whether)\b|\bevent(?: that)? $"
)
LIKELY = re.compile(
    r"(?i)with (?:high )?probability(?! (?:1|one)\b)|w\.h?\.?p|in expectation|on average"
    r"|on (?:the|this) (?:\w+ )?event|conditioned on"
)

# Where a case begins and ends
PART = re.compile(r"\((?:i{1,3}|[ab])\)")
EQUALITY = re.compile(
    r"(?i)\bequality,?\s+(?:holds|if|when|only|case|occurs|is|through)|\b(?:for|of|have|with) equality|converse"
)
OPENS_A_CASE = re.compile(r"(?i)\b(?:suppose|assume|case)\b|\\item\b")
TURNS = re.compile(
    r"\W*(?:Case\b(?!\W*[1iIaA]\b)|Otherwise|Conversely|For the (?:converse|other)|(?:Now|Next),? (?:suppose|assume)"
    r"|(?:Suppose|Assume) now|In the (?:other|second|remaining) (?:case|direction))"
)

# For which terms, and for how long, something is said
SPAN = re.compile(r"(?i)\bfor (?:(?:all|every|each|any) )?(?:[a-z]+ )?\x00(\d+)\x00")
SINGLES = re.compile(
    r"(?i)\b(?:(?:let|fix|choose|pick|take)(?: an?| the)?|some|one|large|even|odd|(?:number|set) of)"
    r"(?: (?!any|all|each|every)[a-z]+)? \x00(\d+)\x00"
)
PICKS = re.compile(r"\x00(\d+)\x00\s+(?:be|denote) the (?:first|last|least|\w+est)\b")
FOR_ALL_THINGS = re.compile(
    r"(?i)(?:throughout|from now on|henceforth|hereafter),? (?:we assume (?:that )?)?(?:all|every) "
)
OF_SOME_TERMS = re.compile(r"(?i)induct\w+ (?:hypothesis|assumption)|indices|whenever")
LASTS = re.compile(r"(?i)throughout|from now on|henceforth|hereafter|the (?:sequel|rest|remainder)|we (?:\w+ )?assume")
JUSTIFIES = re.compile(
    r"^\s*(?:Here|Indeed|To see|This (?:holds|follows|uses|is)|(?:In |For )?[Tt]he [\w\s,-]*(?:equalit|step|line))"
    r"|\b(?:use[ds]|due to|follows (?:from|by|since|because)|is (?:by|because))\b"
)

# What is said of a name
COUNTED = re.compile(
    r"\s*(?:(?:independent|random|i\.i\.d|positive|non-?negative|convex|symmetric)\b.*[a-z]{3}s|events)\b"
)
TRAIT = re.compile(r"\x00(\d+)\x00\s*-\s*(smooth|Lipschitz(?! (?:continuous )?(?:Hess|deriv))|strongly convex)")
LIPSCHITZ_GRADIENT = re.compile(r"Lipschitz[- ](?:continuous )?(?:smooth|gradients?)")
PREDICATE = re.compile(r"[\s,]*(?:and\s*)?(?:is|are|has|have|commute|implies|sums?|lies?|belongs?)\b")
BEING = re.compile(r"\s*(?:be|is)\b")
JOINT = re.compile(r"[\s,]*(?:and\s*)?")
REAL = re.compile(r"\b(?:(?<=all )|(?<=any )|(?<=every ))real(?: numbers?)?\s*$")
IS_REAL = re.compile(r"^(\s*(?:be|is|are) (?:(?!of )[-\w]+ ){0,2})(?:real numbers?|reals)\b(?! in\b)")
# Words that introduce a name and say nothing of its values.
IDLE = re.compile(
    r"\b(?:let|be|and|for|all|any|every|each|reals?|numbers?|vectors?|matri(?:x|ces)|two|three|with|such|that|suppose"
    r"|assume|fix|an?|the|some|arbitrary|given|if|where|in|of|also|are|is|satisfy(?:ing)?|sequences?|consider|now"
    r"|fixed|scalars?|points?|functions?|variables?|parameters?|define|set|put|moreover|further(?:more)?|we|first"
    r"|denot(?:e|es|ing)|defined|as|by|to|note|recall|next|finally|here|again|constants?|values?|dimensions?|sizes?"
    r"|since|because|observe)\b",
    re.IGNORECASE,
)
