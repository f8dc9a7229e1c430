#pragma once

// What an exported file has around its prediction function: the list of inputs, the range check,
// the labels and the test vectors.

#include <ockham/core/schema.hpp>
#include <ockham/family/c_program.hpp>

#include <optional>

namespace ockham::detail::c {

/// Lines of a comment that say what each input is. `read` lists those that the model reads.
inline std::string describe_inputs(const Schema& schema, const List<Index>& read,
                                   bool from_floats) {
    std::string text;
    for (Index j = 0; j < schema.size(); ++j) {
        const Column& column = schema.column(j);
        const ColumnSummary& seen = schema.summary(j);
        text += " *   x[" + std::to_string(j) + "] " + string_literal(column.name);
        if (!std::ranges::binary_search(read, j)) {
            text += ", which is ignored\n";
        } else if (column.categorical()) {
            text += ", the code of a label, or -1 for any other:\n";
            text += wrapped(column.level_count(), " *       ", [&](Index level) {
                return std::to_string(level) + " " + string_literal(column.levels.data()[level]);
            });
            text += '\n';
        } else {
            text += ", from " + digits(seen.low, from_floats) + " to " +
                    digits(seen.high, from_floats) + '\n';
        }
    }
    return text;
}

/// The test of `Schema::covers` on input j.
inline std::string range_test(Program& code, const Schema& schema, Index j) {
    const std::string x = "x[" + std::to_string(j) + "]";
    const ColumnSummary& seen = schema.summary(j);
    const auto number = [&](double value) { return literal(value, code.single()); };
    std::string test = x + " >= " + number(seen.low) + " && " + x + " <= " + number(seen.high);
    if (schema.column(j).categorical()) {
        List<Index> known(seen.shares.size() + 1, 0);
        for (Index level = 0; level < seen.shares.size(); ++level)
            known[level] = seen.shares[level] > 0 ? 1 : 0;
        const std::string stem = "known" + std::to_string(j);
        code.counts(stem, known);
        test = "!isnan(" + x + code.spell(") && $_" + stem + "[(long)$_code(") + x + ", " +
               number(static_cast<double>(seen.shares.size())) + ")]";
    } else if (std::isnan(seen.low)) {
        test = "!isnan(" + x + ")";
    }
    return seen.missing > 0 ? "isnan(" + x + ") || (" + test + ")" : test;
}

inline std::string range_check(Program& code, const Schema& schema, const List<Index>& read) {
    std::string text = code.spell("int $_in_range(const @ x[]) {\n");
    for (const Index j : read)
        text += "    if (!(" + range_test(code, schema, j) + ")) return 0;\n";
    return text + (read.empty() ? "    (void)x;\n" : "") + "    return 1;\n}\n";
}

inline std::string label_lookup(const Program& code, const Schema& schema) {
    List<std::string> entries;
    for (Index j = 0; j < schema.size(); ++j) {
        for (Index level = 0; const std::string& label : schema.column(j).levels)
            entries.push_back(std::string("{") + std::to_string(j) + ", " +
                              std::to_string(level++) + ", " + string_literal(label) + "}");
    }
    return code.spell(R"(@ $_level(long input, const char *label) {
    static const struct { long input, code; const char *label; } levels[] = {
)") + wrapped(entries.size(), "        ", [&](Index k) { return entries[k]; }) +
           code.spell(R"(};
    for (unsigned long k = 0; k < sizeof levels / sizeof levels[0]; ++k) {
        const char *known = levels[k].label, *given = label;
        while (*known != 0 && *known == *given) ++known, ++given;
        if (levels[k].input == input && *known == *given) return (@)levels[k].code;
    }
    return -1;
}
)");
}

/// `vectors` holds rows of `width` inputs, each followed by the model's prediction and, if
/// `bound_tolerance` is given, by the bounds of its interval. `more` are further checks.
inline std::string self_test(const Program& code, const List<double>& vectors, Index width,
                             double tolerance, std::optional<double> bound_tolerance,
                             const std::string& more) {
    const Index length = width + (bound_tolerance ? 3 : 1);
    std::string text = code.spell(
                           "int $_self_test(void) {\n    /* The inputs, then what the model "
                           "gives. */\n    static const @ vectors[][") +
                       std::to_string(length) + "] = {\n";
    for (Index first = 0; first < vectors.size(); first += length) {
        const auto item = [&](Index j) { return literal(vectors[first + j], code.single()); };
        text += "        {" + wrapped(length, "         ", item).substr(9) + "},\n";
    }
    const auto within = [&](const std::string& value, Index at, double most) {
        return "fabs#(" + value + " - vectors[k][" + std::to_string(at) +
               "]) <= " + literal(most, code.single());
    };
    std::string check =
        "        int right = " + within("$_predict(vectors[k])", width, tolerance) + ";\n";
    if (bound_tolerance) {
        check +=
            "        @ lower, upper;\n        $_interval(vectors[k], &lower, &upper);\n"
            "        right = right && " +
            within("lower", width + 1, *bound_tolerance) +
            ";\n"
            "        right = right && " +
            within("upper", width + 2, *bound_tolerance) + ";\n";
    }
    return text + code.spell(R"(    };
    const volatile @ missing = (@)NAN;
    int failures = !isnan(missing);
    for (unsigned k = 0; k < sizeof vectors / sizeof vectors[0]; ++k) {
)" + check + more + R"(        failures += !right;
    }
    return failures;
}
)");
}

/// Missing values and refused rows are NaN, which such compilers take to be impossible.
inline constexpr const char* finite_math_guard =
    R"(#if (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__) || defined(_M_FP_FAST)
#error "This model needs isnan: add -fno-finite-math-only after -ffast-math, or use /fp:precise"
#endif
)";

inline std::string prototypes(const Program& code, const Schema& schema,
                              std::optional<double> level, bool has_gradient) {
    std::string text = code.spell("enum { $_inputs = " + std::to_string(schema.size()) + R"( };

/* A missing input is NAN. Where the model has no prediction, the result is NAN. */
@ $_predict(const @ x[]);
/* Whether every input is within what the model was fitted on: 1 or 0. */
int $_in_range(const @ x[]);
/* The number of test vectors that this build gets wrong, which should be 0. */
int $_self_test(void);
)");
    if (level) {
        text += "/* The prediction, and bounds that hold a new observation with a chance of " +
                shortest(*level) +
                code.spell(". */\n@ $_interval(const @ x[], @ *lower, @ *upper);\n");
    }
    if (has_gradient) {
        text += code.spell(
            R"(/* The prediction, and its derivative by each input: 0 for a label or a missing value. */
@ $_gradient(const @ x[], @ gradient[]);
)");
    }
    if (schema.has_categories()) {
        text += code.spell(R"(/* The code of a label in UTF-8, for x[input]. */
@ $_level(long input, const char *label);
)");
    }
    return "#ifdef __cplusplus\nextern \"C\" {\n#endif\n\n" + text +
           "\n#ifdef __cplusplus\n}\n#endif\n";
}

}  // namespace ockham::detail::c
