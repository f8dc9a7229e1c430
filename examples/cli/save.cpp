#include "save.hpp"

#include "options.hpp"
#include "terminal.hpp"

#include <ockham/io/forecaster.hpp>
#include <ockham/io/json.hpp>

namespace ockham::cli {
namespace {

/// It covers only the columns that the model reads.
std::optional<TrainingRegion> region_of(const FitToSave& fit) {
    const std::vector<std::string> read = Forecaster<>(fit.model, fit.held_out).columns().names();
    if (!fit.rows || read.empty()) return std::nullopt;
    const bool all = read == fit.rows->names();
    TrainingRegion::Parts parts =
        TrainingRegion(all ? *fit.rows : fit.rows->select_columns(read)).parts();
    if (fit.whole_target) {
        parts.target_low = fit.whole_target->low;
        parts.target_high = fit.whole_target->high;
    }
    return TrainingRegion(std::move(parts));
}

}  // namespace

void save_fit(const std::string& path, const FitToSave& fit, const CsvFormat& format) {
    save_model(path, SavedModel<>{fit.model, fit.target, fit.description, fit.held_out,
                                  format.missing, format, region_of(fit)});
}

SavedModel<> load_fit(const std::string& path) { return load_model(path); }

CsvOptions options_for_model(CsvOptions given, const SavedModel<>& saved, const Schema& columns) {
    given.columns = columns.columns();
    given.trained_on = saved.format;
    given.on_note = [](const std::string& note) { print_wrapped(stderr, with_flags(note) + "\n"); };
    return given;
}

}  // namespace ockham::cli
