#pragma once

// Trees in C: packed tables, and one loop that walks them.

#include <ockham/family/c_program.hpp>
#include <ockham/family/detail/print.hpp>
#include <ockham/trees/detail/packed_trees.hpp>

namespace ockham::detail::c {

/// The largest float at or below a threshold sends every float the way that the threshold does.
inline double float_threshold(double threshold) {
    const auto nearest = static_cast<float>(threshold);
    return nearest > threshold ? std::nextafter(nearest, -std::numeric_limits<float>::infinity())
                               : nearest;
}

/// The unsigned type that holds a record of `width` bits at any offset within a byte.
inline std::string record_type(int width) {
    return width <= 25 ? "unsigned long" : "unsigned long long";
}

/// Defines the table `$_<stem>s` of packed records, and the function `$_<stem>` that reads one. It
/// leaves bits of the next record above the last.
inline void define_records(Program& code, const std::string& stem,
                           const List<std::uint64_t>& records, int width) {
    code.counts(stem + "s", packed_bits(records, width));
    const std::string type = record_type(width);
    std::string word = concatenated("(", type, ")b[0]");
    for (int k = 1; 8 * k < width + 7; ++k)
        word += concatenated("\n        | (", type, ")b[", k, "] << ", 8 * k);
    code.helper(stem,
                concatenated("static ", type, " $_", stem, "(unsigned long i) {\n",
                             "    const unsigned char *b = $_", stem, "s + i * ", width, " / 8;\n",
                             "    return (", word, ") >> i * ", width, " % 8;\n}\n"));
}

/// The expression for `bits` bits of a record, from `first` up.
inline std::string record_field(const std::string& record, int first, int bits) {
    return concatenated("(unsigned long)(", record, " >> ", first, ") & ",
                        (std::uint64_t{1} << bits) - 1, "ul");
}

/// Defines the leaves' values, each only once if that takes less room, and returns that of `leaf`.
inline std::string define_leaves(Program& code, const List<double>& leaves) {
    Distinct<double> distinct;
    List<std::uint64_t> positions;
    for (const double leaf : leaves)
        positions.push_back(
            static_cast<std::uint64_t>(distinct.position_of(rounded(leaf, code.single()))));
    const int width = std::max(1, bits_for(distinct.values.size() - 1));
    const std::int64_t saved =
        std::int64_t{leaves.size() - distinct.values.size()} * (code.single() ? 32 : 64);
    if (saved <= std::int64_t{leaves.size()} * width + 512) {  // the reader takes room too
        code.table("values", leaves);
        return "$_values[leaf]";
    }
    code.table("values", distinct.values);
    define_records(code, "position", positions, width);
    return "$_values[" + record_field("$_position(leaf)", 0, width) + "]";
}

/// Defines each column's thresholds or sets, and returns the statements that set `right` from
/// `cell`.
inline std::string define_tests(Program& code, const PackedTrees& packed, const Schema& schema) {
    List<Index> starts, set_sizes, sets;
    List<double> thresholds;
    for (Index j = 0; j < schema.size(); ++j) {
        const Column& column = schema.column(j);
        starts.push_back(column.categorical() ? sets.size() : thresholds.size());
        set_sizes.push_back(column.categorical() ? column.level_count() / 8 + 1 : 0);
        for (const double threshold : packed.thresholds[j].values) thresholds.push_back(threshold);
        for (const LevelSet& set : packed.sets[j].values) {
            const Index first = sets.size();
            sets.resize(first + set_sizes.back());
            for (const Index level : set.codes()) sets[first + level / 8] |= 1 << level % 8;
        }
    }
    code.counts("starts", starts);
    code.counts("set_sizes", set_sizes);
    code.counts("sets", sets);
    code.table("thresholds", thresholds);
    const std::string by_levels = R"(        } else if ($_set_sizes[column] != 0) {
            /* A set has a bit for each level that goes left. */
            const unsigned long level = (unsigned long)cell;
            right = !($_sets[$_starts[column] + test * $_set_sizes[column] + level / 8] >> level % 8 & 1);
)";
    return R"(        if (isnan(cell)) {
            right = (int)(split & 1);
)" + (sets.empty() ? "" : by_levels) +
           R"(        } else {
            right = cell > $_thresholds[$_starts[column] + test];
        }
)";
}

/// Defines `$_leaf`, which walks one tree.
inline void define_walk(Program& code, const PackedTrees& packed, const Schema& schema) {
    int left_bits = 1, column_bits = 1, test_bits = 1;
    for (const PackedTrees::Split& split : packed.splits) {
        left_bits = std::max(left_bits, bits_for(split.left_leaves));
        column_bits = std::max(column_bits, bits_for(split.column));
        test_bits = std::max(test_bits, bits_for(split.test));
    }
    const int column_at = 1 + left_bits, test_at = column_at + column_bits,
              width = test_at + test_bits;
    List<std::uint64_t> records;
    for (const PackedTrees::Split& split : packed.splits) {
        const auto at = [](Index field, int first) {
            return static_cast<std::uint64_t>(field) << first;
        };
        records.push_back(at(split.missing_right, 0) | at(split.left_leaves, 1) |
                          at(split.column, column_at) | at(split.test, test_at));
    }
    define_records(code, "split", records, width);
    const std::string tests = define_tests(code, packed, schema),
                      value = define_leaves(code, packed.leaves);
    code.helper(
        "leaf",
        concatenated(
            R"(/* Walks the tree of `count` leaves whose first split is `at` and whose first leaf is `leaf`. Both
   are in preorder, so the leaves on a split's left tell where its right side begins. */
static @ $_leaf(unsigned long at, unsigned long leaf, unsigned long count, const @ x[]) {
    while (count > 1) {
        const )",
            record_type(width), " split = $_split(at);\n",
            "        const unsigned long left = ", record_field("split", 1, left_bits), ";\n",
            "        const unsigned long column = ", record_field("split", column_at, column_bits),
            ";\n", "        const unsigned long test = ", record_field("split", test_at, test_bits),
            ";\n", "        const @ cell = x[column];\n        int right;\n", tests,
            R"(        at += right ? left : 1;
        leaf += right ? left : 0;
        count = right ? count - left : left;
    }
    return )",
            value, ";\n}\n"));
}

inline Expr sum_of_trees(Program& code, std::vector<DecisionTree> trees, double base,
                         const Schema& schema, const Cells& cells) {
    if (trees.empty()) return code.constant(base);
    for (DecisionTree& tree : trees) {
        for (TreeNode& node : tree.nodes) {
            if (code.single() && node.is_split && !node.categorical)
                node.value = float_threshold(node.value);
        }
    }
    const PackedTrees packed(trees, schema.size());
    define_walk(code, packed, schema);
    code.counts("leaf_counts", packed.leaf_counts);
    const std::string name =
        code.helper("trees", concatenated(R"(static @ $_trees(const @ x[]) {
    @ sum = )",
                                          literal(base, code.single()), R"(;
    unsigned long leaf = 0;
    for (unsigned long tree = 0; tree < )",
                                          trees.size(), R"(; leaf += $_leaf_counts[tree++])
        sum += $_leaf(leaf - tree, leaf, $_leaf_counts[tree], x);
    return sum;
}
)"));
    return code.constant(0).with(name + "(" + code.array(cells) + ")", [&](Index i) {
        double sum = rounded(base, code.single());
        for (const DecisionTree& tree : trees) {
            const Index leaf = tree.leaf_of([&](Index j) { return cells[j].values[i]; });
            sum = rounded(sum + rounded(tree.nodes[leaf].value, code.single()), code.single());
        }
        return sum;
    });
}

}  // namespace ockham::detail::c
