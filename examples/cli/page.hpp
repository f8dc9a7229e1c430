#pragma once

// The parts that every HTML report is made of.

#include "html.hpp"
#include "report_style.hpp"

#include <ockham/io/file_path.hpp>
#include <ockham/io/process.hpp>

namespace ockham::cli {

inline Html section(std::string_view title, std::string_view hint, const Html& body) {
    return html("<section><h2>{}</h2><p class=\"hint\">{}</p>\n{}</section>\n", title, hint, body);
}

inline Html pair(const Html& left, const Html& right) {
    return html(R"(<div class="pair">{}{}</div>)", left, right);
}

inline Html card(std::string_view name, std::string_view value, std::string_view note) {
    return html("<div>{}<b>{}</b>{}</div>", name, value, note);
}

/// A table's file without its folders, which are no business of the page's readers.
inline std::string source_name(const std::string& file) {
    return file == "-" ? "standard input" : FilePath(process::native_path(file).filename()).text();
}

/// A whole document, with no scripts and no outside resources.
inline std::string page(std::string_view title, const Html& body) {
    return fmt::format(R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
{}<style>{}</style></head>
<body>{}</body></html>
)",
                       html("<title>{}</title>", title).markup(), report_style, body.markup());
}

}  // namespace ockham::cli
