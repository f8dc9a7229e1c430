#include "save.hpp"

#include "options.hpp"
#include "terminal.hpp"

#include <ockham/io/json.hpp>

namespace ockham::cli {

void save_fit(const std::string& path, const FitToSave& fit, const CsvFormat& format) {
    save_model(path, SavedModel<>{fit.model, fit.target, fit.description, fit.held_out,
                                  format.missing, format});
}

SavedModel<> load_fit(const std::string& path) { return load_model(path); }

CsvOptions options_for_model(CsvOptions given, const SavedModel<>& saved, const Schema& columns) {
    given.columns = columns.columns();
    given.trained_on = saved.format;
    given.on_note = [](const std::string& note) { print_wrapped(stderr, with_flags(note) + "\n"); };
    return given;
}

}  // namespace ockham::cli
