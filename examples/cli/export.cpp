#include "export.hpp"

#include "destination.hpp"
#include "output.hpp"
#include "save.hpp"

#include <ockham/io/c_export.hpp>
#include <ockham/io/csv_reader.hpp>

namespace ockham::cli {

void ExportCommand::run() const {
    Destination destination(output, {model, input.file});
    require(destination.is_file() || !input.json,
            "--json needs --output, or the report would mix with the C");
    const SavedModel<> saved = load_fit(model);
    COptions options{name, use_float, saved.target, saved.description, level, saved.held_out};
    if (!level && !no_interval && Forecaster<>(saved.model, saved.held_out).has_intervals(0.95))
        options.level = 0.95;
    const auto given_rows = [&] {
        const Forecaster<> forecaster(saved.model, options.level ? saved.held_out : Conformal());
        return CsvReader<>(open_input(input),
                           options_for_model(input.csv, saved, forecaster.columns()))
            .read_all();
    };
    const CSource source = input.file.empty() ? export_c(saved.model, options)
                                              : export_c(saved.model, options, given_rows());
    destination.write(source.text);
    destination.commit();

    const char* const precision = use_float ? "float" : "double";
    if (input.json) {
        return print_json({{"function", name + "_predict"},
                           {"interval_level", options.level.value_or(not_a_number)},
                           {"precision", precision},
                           {"source_bytes", source.text.size()},
                           {"table_bytes", source.table_bytes},
                           {"rows", source.rows},
                           {"gradient", source.gradient_difference.has_value()},
                           {"largest_difference", source.largest_difference},
                           {"prediction_range", source.prediction_range}});
    }
    print_wrapped(
        destination.is_file() ? stdout : stderr,
        format_text(
            "Wrote {}_predict{} in {}: {} bytes of C, whose tables take {} bytes once compiled.\n"
            "On {} {} it differs from the model by at most {:.3g}, where predictions span {}.\n",
            name,
            (options.level ? ", " + name + "_interval" : "") +
                (source.gradient_difference ? ", " + name + "_gradient" : ""),
            precision, source.text.size(), source.table_bytes, counted(source.rows, "row"),
            input.file.empty() ? "drawn from the training ranges" : "of " + input.file,
            source.largest_difference, figure(source.prediction_range)));
}

}  // namespace ockham::cli
