#pragma once

// How `Program` writes statements and tables, and drops those that are not needed.

#include <ockham/family/c_program.hpp>

namespace ockham::c99 {

OCKHAM_INLINE Expr Table::operator[](const Expr& index) const {
    return index.with(name + "[(long)" + index.within(Binding::atom) + "]", [&](Index i) {
        const double at = index.values[i];
        return std::isnan(at) ? at : values[static_cast<Index>(at)];
    });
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
    state(target.text, target.text + " = " + value.text + ";");
    target.values = value.values;
}

OCKHAM_INLINE void Program::add(Expr& target, const Expr& term, std::string_view note) {
    state(target.text, target.text + " += " + term.text + ";", note);
    target.values = (target + term).values;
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
    Cells inputs;
    for (const Expr& cell : cells)
        inputs.push_back({"x[" + std::to_string(inputs.size()) + "]", cell.values, single()});
    const Finished done = part.finish(body(part, inputs), "");
    const std::string function = part.spell("static @ $(const @ x[]) {\n") + done.body + "}\n\n";
    globals_.push_back({part.prefix_, "", done.globals + function, done.table_bytes});
    return let({part.prefix_ + "(" + array(cells) + ")", done.results, single()});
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
    state("", "return " + result.text + ";");
    Finished done{.results = result.values};
    for (Index i = 0; i < refused_.size(); ++i) {
        if (refused_[i] > 0) done.results[i] = detail::not_a_number;
    }
    detail::TextNumbers used;
    done.body = keep_used(statements_, used, done.table_bytes);
    if (!used.contains("x")) done.body.insert(0, "    (void)x;\n");
    add_words(others, used);
    done.globals = keep_used(globals_, used, done.table_bytes);
    return done;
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
    return {std::move(name), value.values, single()};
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
        bytes += pieces[p].bytes;
        kept.push_back(p);
    }
    std::string text;
    for (Index k = kept.size() - 1; k >= 0; --k)
        text.append(pieces[kept[k]].code).append(pieces[kept[k]].inert);
    return text;
}

}  // namespace ockham::c99
