"""What web sites call the parts of a page that are not its article."""

import re


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_WHAT_READERS_WRITE = (
    r"responses?|reactions?|reviews?|repl(?:y|ies)|feedback|discussions?|views|opinions?|forum"
)
# Words of ids and classes.
COMMENT_WORDS = _words(
    """comment comments commentlist commentbox commentform disqus dsq fyre livefyre talkback
    usercomments wpdiscuz viafoura commento utterances giscus isso"""
)
COMMENT_NAMES = re.compile(
    rf"respond|replies|(?:readers?|users?|visitors?|community) (?:{_WHAT_READERS_WRITE})\b.*"
    r"|coral (?:thread|talk)\b.*|discussion (?:thread|list)"
)
FURNITURE_WORDS = _words(
    """nav navbar navigation menu menus submenu megamenu breadcrumb breadcrumbs pagination pager
    sidebar footer masthead toolbar toc skip skiplink skiptocontent share sharing sharebar
    sharedaddy addthis social related relatedposts recommended recommendations recirc recirculation
    trending popular mostread mostpopular teaser teasers ticker promo promos outbrain taboola ad ads
    advert advertisement sponsored newsletter subscribe signup paywall cookie cookies consent gdpr
    onetrust cookiebot popup modal navbox editsection catlinks printfooter noprint hatnote jump"""
)
FURNITURE_NAMES = re.compile(
    r"\b(?:most (?:read|viewed|shared|commented)|more (?:stories|news|from|on)|read (?:next|also)"
    r"|also read|(?:top|other|latest|recent) (?:stories|posts|headlines))\b"
)
LAYOUT_WORDS = _words(
    """area article articles banner bar block bottom box btn button buttons card cards col column
    container content count form global icons inline inner item items left link links list main
    media module most news notice outer page panel post posts primary rail reader right row
    secondary section site slot stories story thread tools top unit user widget wrap wrapper"""
)
# "has-comments" and "category-social" describe the article, and "agency-comments" are part of it.
DESCRIBING_WORDS = _words(
    """has with without no is category tag tags topic tone type format template layout theme open
    closed enabled allowed piece opinion analysis public agency editor editors official officer
    inspector auditor management expert"""
)
NOTE_NAMES = re.compile(r"\b(?:(?:foot|end)notes?|references|(?:sd(?:foot|end)note|ftn|edn)\d+)\b")
SITE_NAME_SELECTOR = (
    ".logo, #logo, .site-logo, .site-title, .site-name, #site-name, .sitename, .brand, "
    ".navbar-brand, .masthead, body > header, body > #header"
)

COMMENTS_HEADING = re.compile(
    r"(?:(?:all|top|latest|recent|your|(?:reader|user|visitor|member)s?['’]?s?) )?comments"
    r"(?: ?\(?\d[\d,]*\)?| (?:section|from (?:our )?readers|on this \w+))?"
    r"|(?:\d[\d,]*|one|no) (?:comments?|responses?|repl(?:y|ies)|thoughts?)"
    r"(?: so far| yet| (?:on|to) (?:[\"“‘'].*|this \w+))?"
    r"|(?:responses|replies|discussion) ?\(\d+\)|(?:leave|post|add) (?:a|your) (?:comment|reply)"
    rf"|join the (?:discussion|conversation|debate)|readers?['’]? (?:{_WHAT_READERS_WRITE})"
    r"|what (?:our )?readers (?:say|are saying|think)|(?:have )?your (?:say|views)",
    re.I,
)
# A report or a consultation may head a section of its own with these.
OWN_COMMENTS = re.compile(r"(?:comments|(?P<invitation>have your say)):?", re.I)
# What stands beside a headline in a list of stories.
STORY_AGE = re.compile(r"\W*(?:\d+ ?(?:[mhd]|mins?|hrs?|\w+ ago)|just now|\d+ comments?)\W*", re.I)
COMMENT_COUNT = re.compile(r"(?<=\D) ?\(\d[\d,]*\)$")
REPLY = re.compile(r"(?:log in to )?reply(?: to this(?: comment)?)?\W{0,3}", re.I)
_RELATED = (
    r"related(?: (?:articles?|stor(?:y|ies)|news|posts?|content|coverage|links?|topics|reading))?"
    r"|(?:most|top) (?:read|popular|viewed|shared|commented|stories)(?: \w+){0,2}"
    r"|(?:popular|trending)(?: (?:now|today|stories|posts|articles|news))?"
    r"|(?:more|other|latest|recent) (?:stories|news|headlines|articles|posts)|in other news"
    r"|more (?:from|on|in|like) [\w '’]{1,30}|read (?:more|next|also)|also read|see also|up next"
    r"|you (?:may|might) (?:also )?(?:like|enjoy|be interested in)"
    r"|recommended(?: (?:for you|stories|articles|posts|reads|reading|videos|links))?"
    r"|don['’]t miss|editors?['’]s? picks|around the web|share this(?: \w+)?"
)
RELATED_HEADING = re.compile(rf"(?:{_RELATED})\W*", re.I)
RELATED_LINE = re.compile(
    rf"\W?(?:{_RELATED}) ?[:|>»]|skip to (?:main )?(?:content|navigation)$", re.I
)
COOKIE_NOTICE = re.compile(
    r"(?:^|[.!] )(?:we|(?:this|our) (?:web ?)?site)(?: and our \w+)? uses? (?:\w+ ){0,2}cookies\b",
    re.I,
)
COPYRIGHT = re.compile(r"(?:©|Copyright)[ ©\d,–-]*+([^\n.,|]{3,60})")
LAST_EDITED = re.compile(r"last (?:edited|modified) on (\d\d? \w+ \d{4})")
