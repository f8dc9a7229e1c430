#pragma once

#include <ockham/family/c_expression.hpp>

#include <functional>
#include <optional>
#include <span>

namespace ockham::c99 {

/// A constant array, with the values that the C holds.
struct Table {
    std::string name;
    List<double> values;

    /// The entry at a whole number.
    Expr operator[](const Expr& index) const;
};

/// Collects a prediction function's statements, and the tables and helpers before it. Whatever the
/// result does not depend on is left out, since C compilers warn of it.
class Program {
public:
    Program(std::string prefix, bool single, Index rows);

    bool single() const { return zero_.single; }
    Expr constant(double value) const { return zero_.constant(value); }

    /// The project's own text, with $ for the prefix, @ for the real type and # for its suffix.
    std::string spell(std::string_view pattern) const;

    /// Gives a value a name, unless it is short enough to repeat. `note` is a user's text.
    Expr let(const Expr& value, std::string_view note = {});

    /// A value that `assign` and `add` may change.
    Expr variable(const Expr& first) { return declare("@ ", first, {}); }

    void assign(Expr& target, const Expr& value);

    void add(Expr& target, const Expr& term, std::string_view note = {});

    /// Stores a value where the caller will find it.
    void output(const std::string& target, const Expr& value);

    /// Returns NaN at once from the rows where `condition` holds.
    void refuse_if(const Expr& condition);

    /// The name of an array of the cells, which is the input itself if they are as they came.
    std::string array(const Cells& cells);

    /// Writes `body(program, cells)` as a function of its own, and calls that. Its tables and
    /// helpers get another prefix, so that one file can hold many models.
    Expr call_part(const Cells& cells, const std::function<Expr(Program&, const Cells&)>& body);

    /// Calls `function(cells, out)`, a helper that fills the array `out`, and returns its entries.
    /// `values[k]` has entry k at each row.
    Cells call_for_array(const std::string& function, const Cells& cells,
                         const std::vector<List<double>>& values);

    /// `value` as a variable that derivatives are taken by.
    Expr independent(Expr value);

    /// Whether there is such a variable. If not, a model need not write its own derivatives.
    bool differentiates() const { return !tape_.empty(); }

    /// Follows derivatives at only the first rows, which saves memory. At the others they read 0.
    void differentiate_first(Index rows) { tape_rows_ = std::min(rows, refused_.size()); }

    /// Writes the statements for the derivatives of `result`, which must be known, by `variables`.
    Cells gradient(const Expr& result, const Cells& variables);

    /// The body of a function that returns `result`, and stores those derivatives in `gradient[]`.
    struct GradientFunction {
        std::string body = {};
        /// Each derivative at each row.
        List<List<double>> values = {};
    };

    /// Nothing if the derivatives of `result` are unknown. It comes before `finish`.
    std::optional<GradientFunction> gradient_function(const Expr& result, const Cells& variables);

    /// The table `$_stem` of reals.
    Table table(const std::string& stem, std::span<const double> values);

    /// The same under a name of its own, for a stage that has many.
    Table numbered_table(const std::string& stem, std::span<const double> values);

    /// The table `$_stem` of counts, in the smallest type that holds them on any machine.
    void counts(const std::string& stem, const List<Index>& values);

    /// Defines the function `$_stem` by a pattern for `spell`, unless it exists; returns its name.
    std::string helper(const std::string& stem, std::string_view pattern);

    struct Finished {
        /// The tables and helpers.
        std::string globals = {};
        std::string body = {};
        Index table_bytes = 0;
        /// What the function returns at each row.
        List<double> results = {};
    };

    /// Ends the function. `others` is the rest of the file's code, which may use tables too.
    Finished finish(const Expr& result, std::string_view others);

private:
    struct Piece {
        /// What it defines or changes; empty if it is always kept.
        std::string name;
        std::string code;
        /// What follows, and is not searched for names: a comment, a table's entries or a part.
        std::string inert = {};
        Index bytes = 0;
        /// The names that a part uses.
        std::string uses = {};
    };

    void state(std::string name, const std::string& code, std::string_view note = {});

    /// The statements that `result` needs, and its return. The names in them are added to `uses_`.
    std::string body_for(const Expr& result);

    /// Its values, with NaN at the rows that were refused.
    List<double> results_of(const Expr& result) const;

    /// The partials of a name for `value`. Those of `value` go on the tape, as they are now: a
    /// variable in them may change before the derivatives are taken.
    std::shared_ptr<const List<Partial>> record(const Expr& value);

    /// adjoint × slope, where 0 × NaN is 0.
    Expr chain_product(const Expr& adjoint, const Expr& slope);

    Expr declare(std::string_view type, const Expr& value, std::string_view note);

    /// C has no empty arrays, so an empty table gets one unused entry.
    void define_table(const std::string& type, Index bytes, const std::string& name, Index count,
                      const std::function<std::string(Index)>& item);

    static void add_words(std::string_view code, detail::TextNumbers& words);

    /// A piece is needed if a later one that is needed names it.
    static std::string keep_used(const List<Piece>& pieces, detail::TextNumbers& used,
                                 Index& bytes);

    std::string prefix_;
    Expr zero_;
    List<int> refused_;
    List<Piece> globals_;
    List<Piece> statements_;
    std::vector<std::string> helpers_;
    std::string uses_;
    /// For each named value, its derivatives by earlier ones.
    List<List<Partial>> tape_;
    Index tape_rows_ = refused_.size();
    Index slopes_ = 0;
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

#ifndef OCKHAM_COMPILED
#include <ockham/family/detail/c_adjoints.hpp>
#include <ockham/family/detail/c_statements.hpp>
#endif
