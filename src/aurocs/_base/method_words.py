"""What a legend or a sentence calls an interval's method."""

_METHOD_WORDS = {
    "delong": "DeLong",
    "influence": "Wald",
    "score": "scaled Newcombe",
    "score_t": "scaled Newcombe",
    "newcombe": "Newcombe",
    "scaled_wilson": "scaled Wilson",
    "largest_gap": "largest gap",
    "combined_score": "combined score",
    "kolmogorov": "Kolmogorov",
    "distribution_free": "distribution-free",
    "effective_sizes": "distribution-free",
}


def method_words(method: str) -> str:
    return " and ".join(_METHOD_WORDS.get(part, part) for part in method.split("+"))
