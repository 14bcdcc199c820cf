"""Write a certificate as one file for Coq."""

from collections.abc import Mapping
from typing import Any

from exactinduct import limits
from exactinduct.coq.claim import prove_claim
from exactinduct.coq.document import Document, UnsupportedError
from exactinduct.coq.sources import LIBRARY, needed_from, source
from exactinduct.coq.statement import Printer
from exactinduct.coq.words import Words
from exactinduct.errors import LimitError
from exactinduct.kernel.certificate import checked, load
from exactinduct.kernel.work import OutOfTimeError, RejectedError
from exactinduct.text_io import PathLike, read_text

# Coq then compares two terms by their arguments, where unfolding would take exponential time.
_OPAQUE = "Local Opaque ap1 ap2 over given compare"
_FILE = """\
{meaning}
(** Part 2. The proof. The module keeps its names and notations to itself. *)

Module Proofs.
Section Proofs.
Context {{euler : Gamma}}.

{library}
{opaque} whole same sign.
{proofs}

End Proofs.
End Proofs.
{opaque}.

{notation}
Section Claim.
Context {{euler' : Gamma}}.

{statement}
Proof. exact Proofs.main. Qed.

End Claim.
"""


def export_coq(certificate: PathLike | Mapping[str, Any]) -> str:
    """A certificate, or the path of one, as the text of a file that `coqc` accepts.

    Whatever cannot be exported raises `UndecidedError`, with the reason.

    >>> from exactinduct import prove
    >>> result = prove("Sum(k, (k, 0, n)) == n*(n + 1)/2", "n >= 0")
    >>> text = export_coq(result.certificate)
    >>> print(text[text.index("Theorem") : text.rindex("Proof.")].strip())
    Theorem claim : forall (n : integer),
      n >= 0 ->
      Sum (fun k => k) 0 n == n * (n + 1) / 2.
    """
    if not isinstance(certificate, Mapping):
        certificate = load(read_text(certificate, limits.CERTIFICATE_BYTES))
    proved, document = checked(certificate), Document()
    try:
        words = Words(proved.statement)
        printer = Printer(words, proved.statement.sorts)
        statement = printer.text()
        main = prove_claim(document, proved, words, printer.variables)
    except (LimitError, RejectedError) as error:
        raise UnsupportedError(f"the export cannot follow this proof: {error}") from None
    except (RecursionError, OutOfTimeError):
        raise UnsupportedError("the proof is too long or too deeply nested to export") from None
    proofs, notation = "\n".join([*document.declarations(main), main]), source("notation")
    library = needed_from(LIBRARY, proofs)
    meaning = needed_from(["meaning"], f"{library} {proofs} {notation} {statement} {_OPAQUE}")
    parts = {"meaning": meaning, "library": library, "proofs": proofs, "notation": notation}
    return _FILE.format(**parts, statement=statement, opaque=_OPAQUE)
