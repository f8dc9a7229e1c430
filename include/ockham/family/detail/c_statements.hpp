#pragma once

// How `Program` writes statements and tables, and drops those that are not needed.

#include <ockham/family/c_program.hpp>
#include <ockham/family/detail/c_partials.hpp>

namespace ockham::c99 {

OCKHAM_INLINE Expr Table::operator[](const Expr& index) const {
    return flat(index.with(name + "[(long)" + index.within(Binding::atom) + "]", [&](Index i) {
        const double at = index.values[i];
        return std::isnan(at) ? at : values[static_cast<Index>(at)];
    }));
}

OCKHAM_INLINE Program::Program(std::string prefix, bool single, Index rows)
    : prefix_(std::move(prefix)), zero_{"0", List<double>(rows, 0.0), single}, refused_(rows, 0) {}

OCKHAM_INLINE std::string Program::spell(std::string_view pattern) const {
    std::string text;
    for (const char c : pattern) {
        if (c == '$') text += prefix_;
        if (c == '@') text += single() ? "float" : "double";
        if (c == '#') text += single() ? "f" : "";
        if (c != '$' && c != '@' && c != '#') text += c;
    }
    return text;
}

OCKHAM_INLINE Expr Program::let(const Expr& value, std::string_view note) {
    const bool plain = value.text.find_first_of(" (") == std::string::npos;
    return plain ? value : declare("const @ ", value, note);
}

OCKHAM_INLINE void Program::assign(Expr& target, const Expr& value) {
    target.partials = record(value);
    state(target.text, target.text + " = " + value.text + ";");
    target.values = value.values;
}

OCKHAM_INLINE void Program::add(Expr& target, const Expr& term, std::string_view note) {
    Expr sum = target + term;
    target.partials = record(sum);
    state(target.text, target.text + " += " + term.text + ";", note);
    target.values = std::move(sum.values);
}

OCKHAM_INLINE void Program::output(const std::string& target, const Expr& value) {
    state("", target + " = " + value.text + ";");
}

OCKHAM_INLINE void Program::refuse_if(const Expr& condition) {
    state("",
          "if (" + condition.text + ") return " + literal(detail::not_a_number, single()) + ";");
    for (Index i = 0; i < refused_.size(); ++i) refused_[i] += condition.values[i] != 0 ? 1 : 0;
}

OCKHAM_INLINE std::string Program::array(const Cells& cells) {
    Index same = 0;
    while (same < cells.size() && cells[same].text == "x[" + std::to_string(same) + "]") ++same;
    if (same == cells.size()) return "x";
    const std::string items =
        wrapped(cells.size(), "        ", [&](Index j) { return cells[j].text; });
    std::string name = arrays_++ == 0 ? "row" : "row" + std::to_string(arrays_);
    state(name, spell("const @ ") + name + "[] = {\n" + items + "};");
    return name;
}

OCKHAM_INLINE Expr Program::call_part(const Cells& cells,
                                      const std::function<Expr(Program&, const Cells&)>& body) {
    Program part(prefix_ + "_part" + std::to_string(++parts_), single(), refused_.size());
    part.tape_rows_ = tape_rows_;
    Cells inputs;
    for (const Expr& cell : cells) {
        const Expr input{"x[" + std::to_string(inputs.size()) + "]", cell.values, single()};
        inputs.push_back(detail::c::varies(cell) ? part.independent(input) : flat(input));
    }
    const Expr result = body(part, inputs);
    const auto gradient =
        part.differentiates() ? part.gradient_function(result, inputs) : std::nullopt;
    const std::string gradient_uses = std::exchange(part.uses_, {});
    const std::string function =
        part.spell("static @ $(const @ x[]) {\n") + part.body_for(result) + "}\n\n";
    globals_.insert(globals_.end(), part.globals_.begin(), part.globals_.end());
    globals_.push_back({part.prefix_, "", function, 0, part.uses_});
    Expr value{part.prefix_ + "(" + array(cells) + ")", part.results_of(result), single()};
    if (gradient) {
        const std::string name = part.spell("$_gradient");
        globals_.push_back({name, "",
                            part.spell("static @ $_gradient(const @ x[], @ gradient[]) {\n") +
                                gradient->body + "}\n\n",
                            0, gradient_uses});
        value =
            with_partials(std::move(value), cells, call_for_array(name, cells, gradient->values));
    } else if (!part.differentiates()) {
        value = with_partials(std::move(value), cells, cells);  // flat, unless a cell is unknown
    }
    return let(value);
}

OCKHAM_INLINE Cells Program::call_for_array(const std::string& function, const Cells& cells,
                                            const std::vector<List<double>>& values) {
    const std::string in = array(cells), out = "out" + std::to_string(++slopes_);
    state(out, spell("@ ") + out + "[" + std::to_string(values.size()) + "];\n    " + function +
                   "(" + in + ", " + out + ");");
    Cells entries;
    for (const List<double>& entry : values)
        entries.push_back(zero_.with(out + "[" + std::to_string(entries.size()) + "]",
                                     [&](Index i) { return i < entry.size() ? entry[i] : 0; }));
    return entries;
}

OCKHAM_INLINE Table Program::table(const std::string& stem, std::span<const double> values) {
    Table made{spell("$_") + stem, {values.begin(), values.end()}};
    define_table(spell("@"), single() ? 4 : 8, made.name, made.values.size(),
                 [&](Index i) { return literal(made.values[i], single()); });
    for (double& value : made.values) value = rounded(value, single());
    return made;
}

OCKHAM_INLINE Table Program::numbered_table(const std::string& stem,
                                            std::span<const double> values) {
    return table(stem + std::to_string(++tables_), values);
}

OCKHAM_INLINE void Program::counts(const std::string& stem, const List<Index>& values) {
    const Index most = values.empty() ? 0 : *std::max_element(values.begin(), values.end());
    const char* wide = most < 1 << 16 ? "unsigned short" : "unsigned long";
    const Index wide_bytes = most < 1 << 16 ? 2 : sizeof(long);
    define_table(most < 256 ? "unsigned char" : wide, most < 256 ? 1 : wide_bytes,
                 spell("$_") + stem, values.size(),
                 [&](Index i) { return std::to_string(values[i]); });
}

OCKHAM_INLINE std::string Program::helper(const std::string& stem, std::string_view pattern) {
    std::string name = spell("$_") + stem;
    if (std::find(helpers_.begin(), helpers_.end(), name) != helpers_.end()) return name;
    helpers_.push_back(name);
    globals_.push_back({name, spell(pattern) + "\n"});
    return name;
}

OCKHAM_INLINE Program::Finished Program::finish(const Expr& result, std::string_view others) {
    Finished done{.body = body_for(result), .results = results_of(result)};
    detail::TextNumbers used;
    add_words(uses_, used);
    add_words(others, used);
    done.globals = keep_used(globals_, used, done.table_bytes);
    return done;
}

OCKHAM_INLINE List<double> Program::results_of(const Expr& result) const {
    List<double> results = result.values;
    for (Index i = 0; i < refused_.size(); ++i) {
        if (refused_[i] > 0) results[i] = detail::not_a_number;
    }
    return results;
}

OCKHAM_INLINE std::string Program::body_for(const Expr& result) {
    detail::TextNumbers used;
    add_words(result.text, used);
    Index bytes = 0;
    const std::string body = keep_used(statements_, used, bytes);
    for (const auto& word : used) uses_.append(word.first).push_back(' ');
    return (used.contains("x") ? "" : "    (void)x;\n") + body + "    return " + result.text +
           ";\n";
}

OCKHAM_INLINE void Program::state(std::string name, const std::string& code,
                                  std::string_view note) {
    statements_.push_back({std::move(name), "    " + code,
                           note.empty() ? "\n" : " /* " + string_literal(note) + " */\n"});
}

OCKHAM_INLINE Expr Program::declare(std::string_view type, const Expr& value,
                                    std::string_view note) {
    std::string name = "v";
    name += std::to_string(++variables_);
    state(name, spell(type) + name + " = " + value.text + ";", note);
    return {std::move(name), value.values, single(), Binding::atom, record(value)};
}

OCKHAM_INLINE void Program::define_table(const std::string& type, Index bytes,
                                         const std::string& name, Index count,
                                         const std::function<std::string(Index)>& item) {
    globals_.push_back({name, "static const " + type + " " + name + "[] = {\n",
                        (count > 0 ? wrapped(count, "    ", item) : "    0") + "};\n\n",
                        bytes * std::max<Index>(count, 1)});
}

OCKHAM_INLINE void Program::add_words(std::string_view code, detail::TextNumbers& words) {
    for (auto at = code.begin(); at != code.end();) {
        const auto first = std::find_if(at, code.end(), detail::in_identifier);
        at = std::find_if_not(first, code.end(), detail::in_identifier);
        words[{first, at}] = 1;
    }
}

OCKHAM_INLINE std::string Program::keep_used(const List<Piece>& pieces, detail::TextNumbers& used,
                                             Index& bytes) {
    List<Index> kept;
    for (Index p = pieces.size() - 1; p >= 0; --p) {
        if (!pieces[p].name.empty() && !used.contains(pieces[p].name)) continue;
        add_words(pieces[p].code, used);
        add_words(pieces[p].uses, used);
        bytes += pieces[p].bytes;
        kept.push_back(p);
    }
    std::string text;
    for (Index k = kept.size() - 1; k >= 0; --k)
        text.append(pieces[kept[k]].code).append(pieces[kept[k]].inert);
    return text;
}

}  // namespace ockham::c99
