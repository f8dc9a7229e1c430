#pragma once

#include <ockham/family/c_expression.hpp>

#include <span>
#include <unordered_set>

namespace ockham::c99 {

/// A constant array, with the values that the C holds.
struct Table {
    std::string name;
    List<double> values;

    /// The entry at a whole number.
    Expr operator[](const Expr& index) const {
        return index.with(name + "[(long)" + index.within(Binding::atom) + "]", [&](Index i) {
            const double at = index.values[i];
            return std::isnan(at) ? at : values[static_cast<Index>(at)];
        });
    }
};

/// Collects a prediction function's statements, and the tables and helpers before it. Whatever the
/// result does not depend on is left out, since C compilers warn of it.
class Program {
public:
    Program(std::string prefix, bool single, Index rows)
        : prefix_(std::move(prefix)),
          zero_{"0", List<double>(rows, 0.0), single},
          refused_(rows, 0) {}

    bool single() const { return zero_.single; }
    Expr constant(double value) const { return zero_.constant(value); }

    /// The project's own text, with $ for the prefix, @ for the real type and # for its suffix.
    std::string spell(std::string_view pattern) const {
        std::string text;
        for (const char c : pattern) {
            if (c == '$') text += prefix_;
            if (c == '@') text += single() ? "float" : "double";
            if (c == '#') text += single() ? "f" : "";
            if (c != '$' && c != '@' && c != '#') text += c;
        }
        return text;
    }

    /// Gives a value a name, unless it is short enough to repeat. `note` is a user's text.
    Expr let(const Expr& value, std::string_view note = {}) {
        const bool plain = value.text.find_first_of(" (") == std::string::npos;
        return plain ? value : declare("const @ ", value, note);
    }

    /// A value that `assign` and `add` may change.
    Expr variable(const Expr& first) { return declare("@ ", first, {}); }

    void assign(Expr& target, const Expr& value) {
        state(target.text, target.text + " = " + value.text + ";");
        target.values = value.values;
    }

    void add(Expr& target, const Expr& term, std::string_view note = {}) {
        state(target.text, target.text + " += " + term.text + ";", note);
        target.values = (target + term).values;
    }

    /// Stores a value where the caller will find it.
    void output(const std::string& target, const Expr& value) {
        state("", target + " = " + value.text + ";");
    }

    /// Returns NaN at once from the rows where `condition` holds.
    void refuse_if(const Expr& condition) {
        state("", "if (" + condition.text + ") return " + literal(detail::not_a_number, single()) +
                      ";");
        for (Index i = 0; i < refused_.size(); ++i) refused_[i] += condition.values[i] != 0 ? 1 : 0;
    }

    /// The name of an array of the cells, which is the input itself if they are as they came.
    std::string array(const Cells& cells) {
        Index same = 0;
        while (same < cells.size() && cells[same].text == "x[" + std::to_string(same) + "]") ++same;
        if (same == cells.size()) return "x";
        const std::string items =
            wrapped(cells.size(), "        ", [&](Index j) { return cells[j].text; });
        std::string name = arrays_++ == 0 ? "row" : "row" + std::to_string(arrays_);
        state(name, spell("const @ ") + name + "[] = {\n" + items + "};");
        return name;
    }

    /// Writes `body(program, cells)` as a function of its own, and calls that. Its tables and
    /// helpers get another prefix, so that one file can hold many models.
    template <std::invocable<Program&, const Cells&> Body>
    Expr call_part(const Cells& cells, const Body& body) {
        Program part(prefix_ + "_part" + std::to_string(++parts_), single(), refused_.size());
        Cells inputs;
        for (const Expr& cell : cells)
            inputs.push_back({"x[" + std::to_string(inputs.size()) + "]", cell.values, single()});
        const Finished done = part.finish(body(part, inputs), "");
        const std::string function =
            part.spell("static @ $(const @ x[]) {\n") + done.body + "}\n\n";
        globals_.push_back({part.prefix_, "", done.globals + function, done.table_bytes});
        return let({part.prefix_ + "(" + array(cells) + ")", done.results, single()});
    }

    /// The table `$_stem` of reals.
    Table table(const std::string& stem, std::span<const double> values) {
        Table made{spell("$_") + stem, {values.begin(), values.end()}};
        define_table(spell("@"), single() ? 4 : 8, made.name, made.values.size(),
                     [&](Index i) { return literal(made.values[i], single()); });
        for (double& value : made.values) value = rounded(value, single());
        return made;
    }

    /// The same under a name of its own, for a stage that has many.
    Table numbered_table(const std::string& stem, std::span<const double> values) {
        return table(stem + std::to_string(++tables_), values);
    }

    /// The table `$_stem` of counts, in the smallest type that holds them on any machine.
    void counts(const std::string& stem, const List<Index>& values) {
        const Index most = values.empty() ? 0 : std::ranges::max(values);
        const char* wide = most < 1 << 16 ? "unsigned short" : "unsigned long";
        const Index wide_bytes = most < 1 << 16 ? 2 : sizeof(long);
        define_table(most < 256 ? "unsigned char" : wide, most < 256 ? 1 : wide_bytes,
                     spell("$_") + stem, values.size(),
                     [&](Index i) { return std::to_string(values[i]); });
    }

    /// Defines the function `$_stem` by a pattern for `spell`, unless it exists; returns its name.
    std::string helper(const std::string& stem, std::string_view pattern) {
        std::string name = spell("$_") + stem;
        if (helpers_.insert(name).second) globals_.push_back({name, spell(pattern) + "\n"});
        return name;
    }

    struct Finished {
        /// The tables and helpers.
        std::string globals = {};
        std::string body = {};
        Index table_bytes = 0;
        /// What the function returns at each row.
        List<double> results = {};
    };

    /// Ends the function. `others` is the rest of the file's code, which may use tables too.
    Finished finish(const Expr& result, std::string_view others) {
        state("", "return " + result.text + ";");
        Finished done{.results = result.values};
        for (Index i = 0; i < refused_.size(); ++i) {
            if (refused_[i] > 0) done.results[i] = detail::not_a_number;
        }
        Words used;
        done.body = keep_used(statements_, used, done.table_bytes);
        if (!used.contains("x")) done.body.insert(0, "    (void)x;\n");
        add_words(others, used);
        done.globals = keep_used(globals_, used, done.table_bytes);
        return done;
    }

private:
    using Words = std::unordered_set<std::string_view>;

    struct Piece {
        /// What it defines or changes; empty if it is always kept.
        std::string name;
        std::string code;
        /// What follows, and refers to no other piece: a comment, a table's entries or a part.
        std::string inert = {};
        Index bytes = 0;
    };

    void state(std::string name, const std::string& code, std::string_view note = {}) {
        statements_.push_back({std::move(name), "    " + code,
                               note.empty() ? "\n" : " /* " + string_literal(note) + " */\n"});
    }

    Expr declare(std::string_view type, const Expr& value, std::string_view note) {
        std::string name = "v";
        name += std::to_string(++variables_);
        state(name, spell(type) + name + " = " + value.text + ";", note);
        return {std::move(name), value.values, single()};
    }

    /// C has no empty arrays, so an empty table gets one unused entry.
    template <std::invocable<Index> Item>
    void define_table(const std::string& type, Index bytes, const std::string& name, Index count,
                      const Item& item) {
        globals_.push_back({name, "static const " + type + " " + name + "[] = {\n",
                            (count > 0 ? wrapped(count, "    ", item) : "    0") + "};\n\n",
                            bytes * std::max<Index>(count, 1)});
    }

    static void add_words(std::string_view code, Words& words) {
        for (auto at = code.begin(); at != code.end();) {
            const auto first = std::find_if(at, code.end(), detail::in_identifier);
            at = std::find_if_not(first, code.end(), detail::in_identifier);
            words.emplace(first, at);
        }
    }

    /// A piece is needed if a later one that is needed names it.
    static std::string keep_used(const List<Piece>& pieces, Words& used, Index& bytes) {
        List<Index> kept;
        for (Index p = pieces.size() - 1; p >= 0; --p) {
            if (!pieces[p].name.empty() && !used.contains(pieces[p].name)) continue;
            add_words(pieces[p].code, used);
            bytes += pieces[p].bytes;
            kept.push_back(p);
        }
        std::string text;
        std::ranges::reverse(kept);
        for (const Index p : kept) text.append(pieces[p].code).append(pieces[p].inert);
        return text;
    }

    std::string prefix_;
    Expr zero_;
    List<int> refused_;
    List<Piece> globals_;
    List<Piece> statements_;
    std::unordered_set<std::string> helpers_;
    Index variables_ = 0;
    Index tables_ = 0;
    Index arrays_ = 0;
    Index parts_ = 0;
};

}  // namespace ockham::c99

/// Where the library's own C is written.
namespace ockham::detail::c {
using c99::Binding, c99::Cells, c99::Expr, c99::Program, c99::Table;
using c99::digits, c99::literal, c99::rounded, c99::string_literal, c99::wrapped;
}  // namespace ockham::detail::c
