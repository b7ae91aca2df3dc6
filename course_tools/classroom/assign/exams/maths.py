"""Mathematics as pandoc reads it: problems' plain signs, such as −3/7 and p₁, and users' TeX."""

import re
import unicodedata

from bs4 import BeautifulSoup, Tag

FRACTION = re.compile(r"(?P<minus>−?)(?<![\w/.])(?P<top>\d+)/(?P<bottom>\d+)(?![\w/]|\.\d)")
# Word can show these as they are, and pdflatex cannot.
SIGNS = re.compile(
    r"(?P<base>(?<![A-Za-z])[A-Za-zα-ω]|\d+)?(?:(?P<below>[₀-₎ₐ-ₜᵢⱼ]+)|(?P<above>[⁰¹²³⁴-ⁿᵀ]+))|"
    r"(?P<minus>−)(?P<size>\d+(?:\.\d+)?)|[×Α-ω′←-⋿]"
)
_OWN_DISPLAY = re.compile(r"\\begin\{(align|alignat|equation|flalign|gather|multline)\*?\}")


def restore_tex(page: BeautifulSoup) -> None:
    """Pandoc reads TeX better than the MathML that was made of it for browsers."""
    for maths in page.select("math[alttext]"):
        tex, is_display = str(maths["alttext"]), maths.get("display") == "block"
        if is_display and not maths.find_parent("p"):
            maths.wrap(page.new_tag("p"))
        # These would not compile as they were typed.
        if tex.isascii() and not _OWN_DISPLAY.search(tex):
            kind = "math/tex; mode=display" if is_display else "math/tex"
            maths.replace_with(page.new_tag("script", type=kind, string=tex.strip()))


def typeset(within: Tag, pattern: re.Pattern[str]) -> None:
    """Replace each match in the element's prose, leaving code and mathematics as they are."""
    for words in within.find_all(string=pattern):
        if words.find_parent(["code", "pre", "math"]):
            continue
        pieces, end = list[str | Tag](), 0
        for found in pattern.finditer(str(words)):
            maths = BeautifulSoup(f"<math>{_mathml(found)}</math>", "html.parser")
            pieces += [found.string[end : found.start()], maths]
            end = found.end()
        words.replace_with(*pieces, str(words)[end:])


def _mathml(found: re.Match[str]) -> str:
    # Normalising turns a raised or lowered character into the ordinary one.
    got = {name: unicodedata.normalize("NFKC", x) for name, x in found.groupdict("").items()}
    if got.get("top"):
        fraction = f"<mfrac>{_tokens(got['top'])}{_tokens(got['bottom'])}</mfrac>"
        return f"<mo>−</mo>{fraction}" if got["minus"] else fraction
    if got["below"]:
        return f"<msub>{_tokens(got['base'])}{_tokens(got['below'])}</msub>"
    if got["above"]:
        return f"<msup>{_tokens(got['base'])}{_tokens(got['above'])}</msup>"
    return _tokens(found[0])


def _tokens(text: str) -> str:
    row = ""
    for token in re.findall(r"[\d.]+|.", text):
        tag = "mn" if token[0].isdigit() else "mi" if token.isalpha() else "mo"
        row += f"<{tag}>{token}</{tag}>"
    return f"<mrow>{row}</mrow>"
