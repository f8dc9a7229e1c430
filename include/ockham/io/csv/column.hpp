#pragma once

#include <ockham/io/csv/inference.hpp>
#include <ockham/io/csv/labels.hpp>
#include <ockham/io/csv/missing.hpp>

#include <memory>

namespace ockham::detail {

/// Turns the cells of one column into numbers or level codes, as its format says.
class ColumnReader {
public:
    /// `levels` are those that a model knows for the column, if any.
    ColumnReader(Index position, ColumnFormat format, const ColumnContext& context,
                 std::shared_ptr<MissingCells> missing, const std::vector<std::string>& levels)
        : position_(position),
          format_(std::move(format)),
          context_(context),
          missing_(std::move(missing)),
          labels_(levels, *context.source) {
        for (const List<double>& values : {missing_->values(), List<double>(format_.markers)}) {
            for (const double value : values) suspects_.push_back(rounded(value, precision()));
        }
    }

    const ColumnFormat& format() const { return format_; }
    const std::string& name() const { return format_.name; }
    /// Its place in a record.
    Index position() const { return position_; }
    CellKind kind() const { return format_.kind; }
    const LabelCodes& labels() const { return labels_; }
    Precision precision() const { return source().precision; }

    /// The decimal mark to try `scan_plain` with, or NUL if its cells are not numbers.
    char plain_mark() const {
        return kind() == CellKind::number ? format_.decimal.value_or('.') : '\0';
    }

    /// Whether a cell in which `scan_plain` finds a number always means just that.
    bool takes_all_plain() const { return suspects_.empty() && format_.decimal; }

    /// Whether this one, in which it finds `value`, does.
    bool takes_plain(std::string_view cell, double value) const {
        return std::ranges::find(suspects_, value) == suspects_.end() &&
               (format_.decimal || std::ranges::find(cell, '.') == cell.end());
    }

    /// The value of a cell, unless it is faulty or teaches something new of the column. Threads may
    /// call this together.
    std::optional<double> read_known(std::string_view cell) const {
        if (cell.empty()) return not_a_number;
        if (double value = 0; plain_mark() != '\0' &&
                              parse_plain(cell, value, plain_mark(), precision()) &&
                              takes_plain(cell, value))
            return value;
        if (const std::optional<Index> code = labels_.find(cell)) return static_cast<double>(*code);
        cell = bare(cell);
        if (const auto entry =
                missing_->empty() ? std::nullopt : missing_->find(cell, format_.decimal))
            return missing_->was_met(*entry) ? std::optional(not_a_number) : std::nullopt;
        if (kind() == CellKind::label)
            return is_missing_label(cell) ? std::optional(not_a_number) : std::nullopt;
        if (const std::optional<double> value = value_of(cell)) return value;
        if (format_.dash_is_zero && is_dash(cell))
            return met_dash_ ? std::optional<double>(0) : std::nullopt;
        return is_missing_number(cell) ? std::optional(not_a_number) : std::nullopt;
    }

    /// The value of any cell, or an error that names it.
    double read(std::string_view given, Index line) {
        if (const std::optional<double> value = read_known(given)) return *value;
        const std::string_view cell = bare(given);
        if (const std::optional<Index> entry = missing_->find(cell, format_.decimal)) {
            missing_->meet(*entry);
            return not_a_number;
        }
        if (kind() != CellKind::label) learn_from(cell, line);
        if (kind() == CellKind::label) return code(given, line);
        if (const std::optional<double> value = read_known(cell)) return *value;
        refuse(line, cell);
    }

    /// The same in a column of labels. Among many, as of an identifier, most take one probe.
    double read_label(std::string_view cell, Index line) {
        const bool usual = has_many_labels() && labels_.size() < CsvOptions::max_levels &&
                           labels_.takes_as_written(cell) && !is_missing_label(cell) &&
                           !missing_->find(cell, format_.decimal);
        return usual ? static_cast<double>(labels_.add_as_written(cell)) : read(cell, line);
    }

    bool has_many_labels() const { return labels_.size() > 1000; }

    /// Numbers the labels afresh from here on.
    void forget_labels() {
        labels_.clear();
        first_word_line_ = 0;
    }

private:
    const CsvSource& source() const { return *context_.source; }

    std::optional<double> value_of(std::string_view cell) const {
        std::optional<double> days;
        if (kind() == CellKind::number) return number(cell);
        if (kind() == CellKind::time_of_day) days = parse_time_of_day(cell);
        if (kind() == CellKind::date) {
            days = parse_date(cell, format_.day_first.value_or(true));
            if (!format_.day_first && !starts_with_year(cell) && days != parse_date(cell, false))
                return std::nullopt;
        }
        return days;
    }

    std::optional<double> number(std::string_view cell) const {
        const std::optional<WrittenNumber> written = recognize_number(cell);
        const char mark = format_.decimal.value_or('.');
        if (!written || !written->fits(mark) || has_other_unit(*written)) return std::nullopt;
        if (!format_.decimal && written->has_mark()) return std::nullopt;
        const std::optional<double> value = written->value(mark, precision());
        const auto is_marker = [&](double marker) { return value == rounded(marker, precision()); };
        return std::ranges::any_of(format_.markers, is_marker) ? not_a_number : value;
    }

    bool has_other_unit(const WrittenNumber& written) const {
        return !written.unit.empty() && written.unit != format_.unit;
    }

    /// What the sample left open is settled by the first cell that bears on it, or refused.
    void learn_from(std::string_view cell, Index line) {
        ColumnEvidence evidence;
        evidence.add(cell, line);
        infer_format(format_, evidence, context_);
        if (evidence.kind() == CellKind::label) first_word_line_ = line;
        if (!format_.dash_is_zero || !is_dash(cell)) return;
        met_dash_ = true;
        source().note("The dashes in " + shown(name()) +
                      " are read as 0, as in accounts; if they " +
                      "mean no value, list the dash in the option missing.");
    }

    double code(std::string_view cell, Index line) {
        source().require_utf8(cell, line);
        if (labels_.size() == CsvOptions::max_levels) {
            source().refuse(
                line, name(), cell,
                "is one more than the " + std::to_string(CsvOptions::max_levels) +
                    " labels that a column may have: name the column in the option drop");
        }
        // One word made this a column of labels. Among many numbers, it was a mistake.
        if (first_word_line_ > 0 && labels_.size() > 0 && labels_.size() < 30 && is_value(cell) &&
            ++numeric_labels_ == 20) {
            refuse(first_word_line_, labels_.first());
        }
        return static_cast<double>(labels_.add(cell));
    }

    std::string fault_of(std::string_view cell) const {
        const std::string others =
            context_.trained != nullptr ? "as in training" : "as the others are";
        if (kind() == CellKind::date) return "is not a date, " + others;
        if (kind() == CellKind::time_of_day) return "is not a time of day, " + others;
        const std::optional<WrittenNumber> written = recognize_number(cell);
        if (!written) return "is not a finite number";
        if (!written->fits(format_.decimal.value_or('.')))
            return "does not have the decimal mark of the others (the option decimal)";
        if (!has_other_unit(*written))
            return precision() == Precision::of_float ? "is too large for a float" : "is too large";
        return "is in " + shown(written->unit) + ", but the other cells are " +
               (format_.unit.empty() ? "bare numbers" : "in " + shown(format_.unit));
    }

    [[noreturn]] void refuse(Index line, std::string_view cell) const {
        source().require_utf8(cell, line);
        const std::optional<WrittenNumber> written = recognize_number(cell);
        if (written && has_other_unit(*written) && context_.trained != nullptr &&
            !context_.trained->unit.empty()) {
            source().refuse(line, name(), cell,
                            "is in " + shown(written->unit) + ", but the model was fitted on " +
                                shown(format_.unit) + ": convert the column");
        }
        std::string fault = fault_of(cell);
        if (context_.trained != nullptr && !context_.trained->unit.empty())
            fault += " in " + shown(format_.unit) + ", as in training";
        if (!context_.never_labels) {
            source().refuse(line, name(), cell,
                            fault +
                                ": correct it, list it in the option missing, or name the column "
                                "in the option categorical or drop");
        }
        fault += ": ";
        if (kind() == CellKind::number) {
            fault += name() == source().options.target
                         ? "the target must be numeric; "
                         : "the column must be numeric, or hold times; ";
        }
        source().refuse(line, name(), cell,
                        fault + "correct the cell, or list it in the option missing");
    }

    Index position_;
    ColumnFormat format_;
    ColumnContext context_;
    std::shared_ptr<MissingCells> missing_;
    List<double> suspects_;  // the numbers that may mean "no value"
    LabelCodes labels_;
    bool met_dash_ = false;
    Index first_word_line_ = 0;  // where a word ended a run of missing cells longer than the sample
    Index numeric_labels_ = 0;
};

}  // namespace ockham::detail
