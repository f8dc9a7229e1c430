#pragma once

// Decides how a column is written. An option comes first, then the column's own cells, then the
// file's other columns, then the training table, and then custom. What they all leave open is
// refused as soon as a cell depends on it.

#include <ockham/io/csv/evidence.hpp>
#include <ockham/io/csv/source.hpp>

namespace ockham::detail {

/// What is known of a column, apart from its cells.
struct ColumnContext {
    const CsvSource* source = nullptr;
    char delimiter = ',';
    /// What the file's columns show of the decimal mark.
    Votes file_marks = {};
    /// What they show of the order of day and month.
    Votes file_orders = {};
    /// How the column was written in training; null if that is not known.
    const ColumnFormat* trained = nullptr;
    /// Whether a word is a mistake, even as the first value.
    bool never_labels = false;
};

inline std::optional<char> infer_decimal(const ColumnEvidence& evidence, std::string_view column,
                                         const ColumnContext& context) {
    const CsvOptions& options = context.source->options;
    const Votes &own = evidence.marks(), &file = context.file_marks;
    const char delimiter = context.delimiter;
    const char mark = own.doubtful.find(',') != own.doubtful.npos ? ',' : '.';
    if (options.decimal) return options.decimal;
    if (own.decided()) return own.first > own.second ? '.' : ',';
    if (file.unanimous()) {
        const char theirs = file.first > 0 ? '.' : ',';
        if (delimiter == ',' || mark != theirs || !evidence.looks_grouped()) return theirs;
    }

    const std::optional<char> trained =
        context.trained != nullptr ? context.trained->decimal : std::nullopt;
    if (!trained && file.second == 0 && delimiter == ',') return '.';
    if (own.doubts == 0) return std::nullopt;
    // A table that changed its delimiter may have changed its marks too. Its 1.250 between commas
    // is then not taken for thousands, nor its 1,250 between semicolons.
    const bool customary = delimiter == (mark == '.' ? ',' : ';');
    if (trained && (trained == mark || !customary || delimiter == options.trained_on.delimiter))
        return trained;
    if (!trained && file.second == 0 && delimiter != ';' && mark == '.') return '.';
    context.source->refuse(
        own.doubtful_line, column, own.doubtful,
        "could have a decimal mark or a thousands mark: set the option decimal to '.' or ','");
}

inline std::optional<bool> infer_day_first(const ColumnEvidence& evidence, std::string_view column,
                                           const ColumnContext& context) {
    const CsvSource& source = *context.source;
    const Votes& own = evidence.orders();
    if (source.options.day_first) return source.options.day_first;
    const std::optional<bool> trained =
        context.trained != nullptr ? context.trained->day_first : std::nullopt;
    if (const auto date = evidence.date_with_year_first(); date && !trained) {
        fail(source.name, ", column ", shown(column), ": dates such as ", shown(*date),
             " could have the year first or last: write it in full or, if it is last, set the "
             "option day_first to true or false");
    }
    if (own.decided()) return own.first > own.second;
    if (context.file_orders.unanimous()) return context.file_orders.first > 0;
    if (own.doubts == 0) return std::nullopt;
    if (trained) return trained;
    source.refuse(
        own.doubtful_line, column, own.doubtful,
        "could have the day or the month first: set the option day_first to true or false");
}

/// A unit below the header counts as one in the cells does. Two in the cells are compared there.
inline void require_trained_unit(const ColumnFormat& format, const ColumnFormat& trained,
                                 const CsvSource& source) {
    if (!format.unit.empty() && !trained.unit.empty()) return;
    const std::string& now = format.unit.empty() ? format.header_unit : format.unit;
    const std::string& before = trained.unit.empty() ? trained.header_unit : trained.unit;
    require(now.empty() || before.empty() || now == before, source.name, ", column ",
            shown(format.name), " is in ", shown(now), ", but the model was fitted on ",
            shown(before), ": convert the column");
}

/// The kind, and what goes with it: the unit and the meaning of a dash.
inline void infer_kind(ColumnFormat& format, const ColumnEvidence& evidence,
                       const ColumnContext& context) {
    const ColumnFormat* const trained = context.trained;
    format.kind = trained != nullptr ? trained->kind : evidence.kind();
    if (context.never_labels && format.kind == CellKind::label) format.kind = CellKind::number;
    if (format.kind != CellKind::number) return;
    if (const std::string_view sign = evidence.sign_of_codes();
        !sign.empty() && !context.never_labels && trained == nullptr) {
        format.kind = CellKind::label;
        context.source->note("The integers in " + shown(format.name) + " " + std::string(sign) +
                             ", and are read as labels; use the option numeric to read numbers.");
        return;
    }
    format.unit = evidence.unit();
    format.dash_is_zero =
        evidence.accounting().certain() ||
        (trained != nullptr ? trained->dash_is_zero : evidence.accounting().likely());
    if (trained == nullptr) return;
    require_trained_unit(format, *trained, *context.source);
    format.markers = trained->markers;
    if (!trained->unit.empty()) {
        if (trained->unit == "%" && format.unit.empty() && evidence.kind() == CellKind::number)
            context.source->note(
                shown(format.name) +
                " had % in training, so its bare numbers are read as percentages.");
        format.unit = trained->unit;
    } else if (!format.unit.empty() && trained->header_unit.empty()) {
        context.source->note(shown(format.name) + " is in " + shown(format.unit) +
                             ", but had no unit in training.");
    }
}

/// Fills in what `format` still leaves open, as far as the evidence goes.
inline void infer_format(ColumnFormat& format, const ColumnEvidence& evidence,
                         const ColumnContext& context) {
    if (format.kind == CellKind::unknown) infer_kind(format, evidence, context);
    if (format.kind == CellKind::number && !format.decimal)
        format.decimal = infer_decimal(evidence, format.name, context);
    if (format.kind == CellKind::date && !format.day_first)
        format.day_first = infer_day_first(evidence, format.name, context);
}

}  // namespace ockham::detail
