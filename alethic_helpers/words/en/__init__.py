"""English."""

from alethic_helpers.words.en import chain, derive, evidence, formulas, page, progress, proof, reasons, work

TABLES = (
    chain.WORDS,
    derive.WORDS,
    evidence.WORDS,
    formulas.WORDS,
    page.WORDS,
    progress.WORDS,
    proof.WORDS,
    reasons.WORDS,
    work.WORDS,
)
