"""The only source of `proved`: it checks certificates, and searches for nothing.

It uses the standard library alone, and nothing else of the project. Read it in this order:

    terms         the trees, and what each means
    signs         what is known of a number: negative, zero, positive, or off the real axis
    definitions   functions in terms of simpler ones, and their derivatives
    polynomials   the normal form, and its arithmetic
    context       what is known at one place in a proof; brings terms to normal form
    laws          the listed laws
    proofs        statements, the rules of inference, and `verify`
"""
