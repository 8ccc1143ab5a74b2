"""Assignments, points, tolerances, limits and the late policy. `grade` takes any change in."""

from autograder.config import (  # noqa: F401  (Category and Mail are for `term` and `mail`)
    Assignment,
    Category,
    Config,
    Exercise,
    LatePolicy,
    Limits,
    Mail,
)

config = Config(
    # Each assignment is exercises/<name>/ and solutions/<name>/. It may also have
    #     due="2031-03-04 17:00",
    #     extensions={"a student's id": "2031-03-07 17:00"},
    # Give each a due time: until then, missing work keeps the term's total waiting.
    # An exercise may have rtol and atol (1e-6 and 1e-8 unless given), and a typed answer the
    # decimals that its prompt asks for.
    assignments={
        "design_matrix": Assignment(
            exercises={
                "spam_filter_parts": Exercise(points=1.5),
                "task_kinds": Exercise(points=1.5),
                "supervision_kinds": Exercise(points=1),
                "children_sizes": Exercise(points=1.5),
                "children_X": Exercise(points=1),
                "children_y": Exercise(points=0.5),
                "iris_features": Exercise(points=1.5),
                "iris_labels": Exercise(points=1.5),
                "children_augmented": Exercise(points=1),
                "augment": Exercise(points=2.5),
                "paul_by_hand": Exercise(points=1.5, decimals=1),
                "predict": Exercise(points=3),
                "what_the_bias_buys": Exercise(points=2),
            },
        ),
        "calculus": Assignment(
            exercises={
                "differentiate": Exercise(points=2),
                "quadratic_by_hand": Exercise(points=1, decimals=2),
                "cubic_by_hand": Exercise(points=2, decimals=2),
                "stationary_points": Exercise(points=3),
                "classify_point": Exercise(points=2),
                "lengths_by_hand": Exercise(points=1, decimals=2),
                "norm2": Exercise(points=2),
                "distance": Exercise(points=2),
                "chord_gap": Exercise(points=1),
                "convexity": Exercise(points=2),
                "why_convexity_matters": Exercise(points=2),
            },
        ),
        "linear_regression": Assignment(
            exercises={
                "predict": Exercise(points=1),
                "mse": Exercise(points=3),
                "best_candidate": Exercise(points=2),
                "mse_gradient": Exercise(points=3),
                "effect_of_n": Exercise(points=1),
                "normal_equations": Exercise(points=3),
                "children_weights": Exercise(points=1, decimals=2),
                "children_mse": Exercise(points=1, decimals=3),
                "held_out_mse": Exercise(points=2),
                "why_global_minimum": Exercise(points=1),
                "no_inverse": Exercise(points=2),
            },
        ),
        "generalisation": Assignment(
            exercises={
                "hold_out": Exercise(points=3),
                "polynomial_features": Exercise(points=3),
                "fit_polynomial": Exercise(points=2),
                "errors_by_degree": Exercise(points=3),
                "plot_errors": Exercise(points=2),
                "chosen_degree": Exercise(points=1, decimals=0),
                "final_test_mse": Exercise(points=1, decimals=3),
                "fit_verdicts": Exercise(points=1),
                "bias_and_variance": Exercise(points=2),
                "training_or_learning": Exercise(points=2),
            },
        ),
        "optimisation": Assignment(
            exercises={
                "two_steps_by_hand": Exercise(points=1, decimals=2),
                "gradient_descent": Exercise(points=4),
                "numerical_gradient": Exercise(points=2),
                "loss_curve": Exercise(points=2),
                "plot_loss_curves": Exercise(points=2),
                "children_rate_limit": Exercise(points=1),
                "standardise": Exercise(points=2),
                "condition_numbers": Exercise(points=2, decimals=0),
                "resting_points": Exercise(points=2, decimals=2),
                "flat_loss_curve": Exercise(points=2),
            },
        ),
        "matrix_calculus": Assignment(
            exercises={
                "first_derivative": Exercise(points=2),
                "second_derivative": Exercise(points=1),
                "predictions": Exercise(points=1),
                "loss": Exercise(points=3),
                "loss_gradient": Exercise(points=3),
                "sample_gradient": Exercise(points=2),
                "sgd": Exercise(points=5),
                "sgd_facts": Exercise(points=3),
            },
        ),
        "classifier_metrics": Assignment(
            exercises={
                "reptile_outcomes": Exercise(points=1),
                "confusion_matrix": Exercise(points=3),
                "class_sizes": Exercise(points=1),
                "accuracy": Exercise(points=2, atol=1e-6),
                "car_table": Exercise(points=2),
                "one_vs_rest": Exercise(points=3),
                "precision": Exercise(points=1.5, atol=1e-6),
                "recall": Exercise(points=1.5, atol=1e-6),
                "specificity": Exercise(points=1.5, atol=1e-6),
                "car_scores": Exercise(points=1.5, decimals=3),
                "when_accuracy_misleads": Exercise(points=2),
            },
        ),
        "logistic_regression": Assignment(
            exercises={
                "sigmoid": Exercise(points=2),
                "shift_and_stretch": Exercise(points=1.5, decimals=2),
                "predict_probability": Exercise(points=1),
                "true_class_probability": Exercise(points=1),
                "log_loss": Exercise(points=3, rtol=1e-3),
                "loss_at_zero": Exercise(points=0.5, decimals=3),
                "log_loss_gradient": Exercise(points=3, rtol=1e-5),
                "ten_point_fit": Exercise(points=2, decimals=2),
                "threshold_scores": Exercise(points=2, decimals=2),
                "choosing_a_threshold": Exercise(points=2),
                "log_loss_from_logits": Exercise(points=2, rtol=1e-4),
            },
        ),
        "capstone": Assignment(
            exercises={
                "survey_weights": Exercise(points=2, decimals=2),
                "survey_errors": Exercise(points=2, decimals=0),
                "why_the_sign_changed": Exercise(points=2),
                "drop_incomplete": Exercise(points=1),
                "prepare": Exercise(points=3),
                "fit_logistic": Exercise(points=2, rtol=1e-5),
                "penguin_weights": Exercise(points=2, decimals=2),
                "penguin_confusion": Exercise(points=2, decimals=0),
                "penguin_scores": Exercise(points=2, decimals=2),
                "penguin_report": Exercise(points=2),
            },
        ),
        "regularisation": Assignment(  # goes beyond the lecture
            exercises={
                "shrinking_slopes": Exercise(points=2, decimals=2),
                "Ridge": Exercise(points=6, forbid=["sklearn"]),
                "cross_validate": Exercise(points=4, forbid=["sklearn"]),
                "score_table": Exercise(points=4, forbid=["sklearn"]),
                "plot_scores": Exercise(points=2),
                "which_penalty": Exercise(points=2),
            },
        ),
        "exam": Assignment(
            exercises={
                "study_sizes": Exercise(points=2, decimals=2),
                "children_X": Exercise(points=2, decimals=2),
                "children_y": Exercise(points=0.5, decimals=2),
                "augmented_X": Exercise(points=2, decimals=2),
                "trial_predictions": Exercise(points=1.5, decimals=2),
                "trial_mse": Exercise(points=2, decimals=2),
                "best_weights": Exercise(points=3, decimals=2),
                "best_mse": Exercise(points=1.5, decimals=2),
                "lowest_sum": Exercise(points=1, decimals=2),
                "quadratic_point": Exercise(points=1, decimals=2),
                "quadratic_kind": Exercise(points=0.5),
                "cubic_points": Exercise(points=2, decimals=2),
                "cubic_second_derivatives": Exercise(points=1.5, decimals=2),
                "cubic_kinds": Exercise(points=0.5),
                "vector_norm": Exercise(points=1, decimals=2),
                "point_distance": Exercise(points=1.5, decimals=2),
                "step_gradient": Exercise(points=2.5, decimals=2),
                "step_weights": Exercise(points=1.5, decimals=2),
                "class_sizes": Exercise(points=1, decimals=2),
                "overall_accuracy": Exercise(points=1.5, decimals=3),
                "binary_table": Exercise(points=2, decimals=2),
                "binary_scores": Exercise(points=2, decimals=3),
                "probabilities": Exercise(points=2, decimals=3),
                "points_log_loss": Exercise(points=2.5, decimals=2),
                "task_kinds": Exercise(points=2),
                "curve_shapes": Exercise(points=2),
                "model_fits": Exercise(points=2),
                "root_mse": Exercise(points=3),
                "error_rate": Exercise(points=2.5, atol=1e-6),
            },
        ),
    },
    slides=True,  # advice cites slides; False does not, and "https://…#page={slide}" links to yours
    timezone="UTC",  # of due times, and of the times in an LMS's file names
    # Each started day after the due time costs this percentage of the student's marks.
    late=LatePolicy(grace_minutes=15, percent_per_day=10, max_percent=100),
    limits=Limits(
        statement_seconds=10,  # for one statement of a notebook
        call_seconds=5,  # for one call by a check
        submission_seconds=300,  # for a whole submission
        memory_mb=1024,  # for a process, beyond Python and its libraries
        processes=1,  # 1 lets students' code start none; threads are allowed
        disk_mb=50,  # for one file, and for all together
        output_kb=16,  # of printing that is kept; the rest is dropped at no cost
        result_mb=8,  # for one exercise's results; each value outside an array counts 100 B
        file_mb=100,  # for a submitted file, pictures included
        code_kb=1024,  # for its code and text alone, with 5 lines and 100 words for each kB
        zip_entries=5000,  # for one student's zip or folder
        zip_mb=500,  # for that zip, expanded
    ),
    one_mistake_costs_once=True,  # a right answer that builds on a wrong one keeps its marks
    # Where students' code cannot be confined, none is run. To run it there all the same, with
    # all of your own rights, add: sandbox=False
)
