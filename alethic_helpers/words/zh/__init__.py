"""Chinese."""

from alethic_helpers.words.zh import chain, derive, evidence, page, progress, proof, reasons, work

TABLES = (
    chain.WORDS,
    derive.WORDS,
    evidence.WORDS,
    page.WORDS,
    progress.WORDS,
    proof.WORDS,
    reasons.WORDS,
    work.WORDS,
)
