#pragma once

#include <ockham/io/csv/column.hpp>
#include <ockham/io/csv/roles.hpp>

namespace ockham::detail {

/// Which columns of a file are read and how, as its options and a sample of its rows decide.
class CsvPlan {
public:
    CsvLayout layout;
    ColumnRoles columns;
    std::shared_ptr<MissingCells> missing;
    List<ColumnReader> features;
    std::optional<ColumnReader> target;
    char delimiter;
    /// The decimal mark of most numbers.
    char decimal = '.';

    /// The cells of `sample` must still lie in their parser's text.
    CsvPlan(List<CsvRecord> sample, char divider, const CsvSource& source)
        : layout(sample, divider, source),
          columns(layout, sample, source),
          missing(std::make_shared<MissingCells>(sample, source)),
          delimiter(divider) {
        List<ColumnEvidence> evidence(layout.widest);
        Votes marks, orders;
        bool new_marks = false, new_orders = false;
        for (Index j = 0; j < layout.widest; ++j) {
            const bool labels = columns.roles[j] == Role::labels;
            if (!labels) evidence[j] = evidence_of(sample, j);
            sampled_kinds_.push_back(labels ? CellKind::label : evidence[j].kind());
            const ColumnFormat none, *const known = trained_format(j, source);
            const ColumnFormat& trained = known != nullptr ? *known : none;
            if (const Votes& own = evidence[j].marks(); sampled_kinds_[j] == CellKind::number) {
                marks.add(own);
                new_marks = new_marks || (own.decided() &&
                                          trained.decimal != (own.first > own.second ? '.' : ','));
            }
            if (const Votes& own = evidence[j].orders(); sampled_kinds_[j] == CellKind::date) {
                orders.add(own);
                new_orders =
                    new_orders || (own.decided() && trained.day_first != (own.first > own.second));
            }
        }
        // Columns that are written as they were in training do not show that others have changed.
        const ColumnContext context{&source, delimiter, new_marks ? marks : Votes(),
                                    new_orders ? orders : Votes()};
        for (Index j = 0; j < layout.widest; ++j) {
            if (columns.roles[j] != Role::dropped) add_reader(j, evidence[j], context);
        }
        decimal = source.options.decimal.value_or(usual_decimal(marks, source.options.trained_on));
    }

    /// How the file is written, as far as it has been read.
    CsvFormat format() const {
        List<ColumnFormat> formats;
        for (Index j = 0; j < layout.widest; ++j)
            formats.push_back({columns.names[j], sampled_kinds_[j]});
        for (const ColumnReader& column : features) formats[column.position()] = column.format();
        if (target) formats[target->position()] = target->format();
        for (ColumnFormat& column : formats) {
            if (!is_utf8(column.unit)) column.unit.clear();  // a model file could not hold it
        }
        return {delimiter, layout.header, std::move(formats), target ? target->name() : "",
                missing->texts()};
    }

private:
    const ColumnFormat* trained_format(Index j, const CsvSource& source) const {
        const CsvFormat& trained = source.options.trained_on;
        const auto place = static_cast<std::size_t>(j);
        const bool unmoved =
            place < trained.columns.size() && trained.columns[place].name == columns.names[j];
        const ColumnFormat* const format =
            unmoved ? &trained.columns[place] : trained.find(columns.names[j]);
        return format != nullptr && format->kind != CellKind::unknown ? format : nullptr;
    }

    /// The spaces after a cell's text, inside its quotes or else before the delimiter. Where they
    /// may only line up the columns, they are not counted.
    Index padding_after(std::string_view cell) const {
        Index count = 0;
        if (cell.empty() || delimiter == ' ' || delimiter == '|') return count;
        while (cell.data()[std::ssize(cell) + count] == ' ') ++count;
        return count;
    }

    ColumnEvidence evidence_of(const List<CsvRecord>& rows, Index j) const {
        ColumnEvidence evidence;
        for (const CsvRecord& row : rows) {
            const std::string_view cell = bare(cell_at(row, j));
            if (!missing->find(cell, std::nullopt))
                evidence.add(cell, row.line, padding_after(cell));
        }
        return evidence;
    }

    void add_reader(Index j, const ColumnEvidence& evidence, ColumnContext context) {
        const Role role = columns.roles[j];
        context.trained = trained_format(j, *context.source);
        context.never_labels = role == Role::target || role == Role::numbers;
        ColumnFormat format{columns.names[j],
                            role == Role::labels ? CellKind::label : CellKind::unknown};
        if (j < layout.units.size()) format.header_unit = layout.units[j];
        infer_format(format, evidence, context);
        const Column none;
        const Column& expected = columns.expected[j] != nullptr ? *columns.expected[j] : none;
        ColumnReader reader(j, std::move(format), context, missing, expected.levels);
        if (role == Role::target) {
            target.emplace(std::move(reader));
        } else {
            features.push_back(std::move(reader));
        }
    }

    char usual_decimal(Votes marks, const CsvFormat& trained) const {
        if (!marks.decided() && delimiter == trained.delimiter) {
            for (const ColumnFormat& column : trained.columns)
                marks.add(column.decimal == '.', column.decimal == ',', false, {}, 0);
        }
        return marks.second > marks.first ? ',' : '.';
    }

    List<CellKind> sampled_kinds_;
};

}  // namespace ockham::detail
