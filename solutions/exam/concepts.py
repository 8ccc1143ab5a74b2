"""The examples that concept questions are drawn from, under their answers."""

TASKS = {
    "classification": [
        "From labelled X-rays, learn to say whether a bone is broken.",
        "From labelled recordings, learn to say which of six birds is singing.",
        "From past loans and their outcomes, learn to say whether a loan will be repaid.",
        "From labelled photographs, learn to say which digit is on a door.",
        "From labelled reviews, learn to say which language a review is in.",
    ],
    "regression": [
        "From past sales, learn to predict the price of a used bicycle.",
        "From past journeys, learn to predict how many minutes a delivery will take.",
        "From past harvests, learn to predict a field's yield in tonnes.",
        "From past bills, learn to predict how much electricity a house will use.",
        "From weather records, learn to predict tomorrow's highest temperature.",
    ],
    "clustering": [
        "From unlabelled receipts, find groups of shoppers with similar habits.",
        "From unlabelled articles, find sets that cover the same story.",
        "From unlabelled songs, find families that sound alike.",
        "From unlabelled measurements, find out whether some beetles fall into natural types.",
        "From unlabelled travel cards, find passengers who have similar routines.",
    ],
}

CURVES = {
    "convex": ["3x^2 - 5x", "e^{-x}", "x^4 + 2x", "e^{2x} - x", "(4 - x)^2"],
    "concave": ["7x - 2x^2", "-e^{x}", "3x - x^4", "x - e^{-x}", "5 - (x + 1)^2"],
    "neither": ["x^3 + 4x", r"2 \sin x", "x^2 - x^3", r"x + \cos x", "6x - x^3"],
}
