#include "fit.hpp"

#include "destination.hpp"
#include "families.hpp"
#include "held_out.hpp"
#include "save.hpp"
#include "stream.hpp"

#include <ockham/io/csv_reader.hpp>
#include <ockham/io/model_view.hpp>
#include <ockham/io/process.hpp>
#include <ockham/stats/metrics.hpp>

#include <fmt/ranges.h>

namespace ockham::cli {
namespace {

TargetScale scale_asked(const FitCommand& command, const Candidate<>& family) {
    const bool open = command.metric == mape || command.metric == rmsle || family.blends;
    return command.scale.value_or(open ? TargetScale::automatic : TargetScale::linear);
}

/// Whether `compare` would put the family on the log scale. A note gives its answer.
bool prefers_log_scale(const FitCommand& command, const Candidate<>& family, Table& table) {
    const Dataset<>& data = table.data;
    if (data.rows() < 10 || data.target_summary().deviation == 0) return command.metric == rmsle;
    if (data.target_summary().low <= 0 && command.metric != rmsle) return false;
    const StatusLine status;
    status.show("Choosing the scale ...");
    const Comparison<double> trial =
        Compare{.seed = command.input.seed, .metric = command.metric}.run(std::vector{family},
                                                                          data);
    const bool logged = trial.ranking.front().log_scale;
    if (trial.tried_log_scale) {
        table.notes.push_back(
            fmt::format("The {} scale has the lower {} in cross-validation, and was taken.",
                        logged ? "log" : "linear", command.metric.name));
    }
    return logged;
}

/// The family as --metric and --scale make it.
Candidate<> variant_of(Candidate<> family, const FitCommand& command, Table& table) {
    const TargetScale scale = scale_asked(command, family);
    if (family.blends) {
        std::vector<Candidate<>> members = every_family(command.input.seed);
        std::erase_if(members, [](const Candidate<>& member) { return member.blends; });
        family.learner = Blend<>{.candidates = std::move(members),
                                 .metric = command.metric,
                                 .scale = scale,
                                 .seed = command.input.seed};
        return family;
    }
    const bool logged = scale == TargetScale::automatic ? prefers_log_scale(command, family, table)
                                                        : scale == TargetScale::log;
    return logged ? family.on_log_scale(command.metric) : family.judged_by(command.metric);
}

FitOutcome fit_in_memory(const FitCommand& command, const Candidate<>& family) {
    Table table = load_table(command.input, {.idle_columns = false});
    if (!family.takes_missing) note_gaps(table, filled_in);
    const Dataset<>& data = table.data;
    command.metric(data.target(), data.target());  // refuses a target that it cannot score
    const Candidate<> candidate = variant_of(family, command, table);
    const AnyLearner<> learner = candidate.learner_for(data);
    const AnyModel<> fitted = learner.fit(data);
    Conformal held_out;
    if (command.save)
        held_out = held_out_errors(learner, data, command.input.seed, table.notes,
                                   candidate.settled ? &fitted : nullptr);
    const Eigen::VectorXd predictions = fitted.predict(data);
    const auto score = [&](const Metric& metric) {
        return metric(data.target(), predictions, data.weights());
    };
    return {.table = table,
            .model = fitted,
            .training_rmse = score(rmse),
            .training_r2 = score(r2),
            .held_out = std::move(held_out),
            .rows = data,
            .training_score =
                command.metric == rmse ? std::nullopt : std::optional(score(command.metric))};
}

/// The bytes of a file's table, and those that a fit to it in memory takes with its copies.
struct TableBytes {
    double matrix = 0;
    double fit = 0;
};

/// Judges by the start of the file.
TableBytes estimate_bytes(const FitCommand& command) {
    const Input& input = command.input;
    const auto size =
        static_cast<double>(std::filesystem::file_size(process::native_path(input.file)));
    if (size < 1e6) return {};
    const ByteSource file = open_input(input);
    std::size_t sampled = 0;
    const auto read = [&](char* buffer, std::size_t room) {
        const std::size_t got = file.read(buffer, room);
        sampled += got;
        return got;
    };
    const std::optional<Dataset<>> start =
        CsvReader<>(ByteSource{file.name, read}, options_to_read(input)).next();
    if (!start) return {};
    const double rows = static_cast<double>(start->rows()) * size / static_cast<double>(sampled);
    const auto cells = static_cast<double>(start->cols() + 1);
    double terms = command.model == "polynomial" ? 300 : 0;
    for (const Column& column : start->schema().columns()) {
        const Index levels = column.level_count();
        terms += 2 * levels > start->rows() ? 16 : static_cast<double>(levels);  // an identifier
    }
    return {8 * rows * cells, 8 * rows * (4 * cells + 2 * terms + 12)};
}

/// Streams the table if the command asks for that, or if the table is too large for the memory.
FitOutcome fit_within_memory(const FitCommand& command, const Candidate<>& candidate) {
    process::save_address_space();
    const bool plain = command.metric == rmse && !command.input.weights &&
                       scale_asked(command, candidate) == TargetScale::linear;
    const bool streaming_model = contains(streaming_models, command.model),
               can_stream = streaming_model && plain;
    const std::string advice =
        streaming_model ? "a streamed fit takes no --weights, --metric or --scale"
                        : fmt::format("only {} can stream", fmt::join(streaming_models, ", "));
    if (command.stream.value_or(command.folds.has_value())) {
        require(streaming_model, "--stream does not take '", command.model, "': ", advice);
        require(plain, advice);
        return fit_streamed(command, candidate);
    }
    require(!command.folds, "--folds is for a streamed fit, not for --no-stream");
    const std::string& file = command.input.file;
    const bool choose = !command.stream && file != "-" &&
                        std::filesystem::is_regular_file(process::native_path(file));
    if (choose) {
        const TableBytes bytes = estimate_bytes(command);
        const double cap = process::memory_limit();
        if (can_stream && bytes.fit > 0.7 * cap) return fit_streamed(command, candidate);
        require(bytes.matrix < cap, "the table needs about ", std::round(bytes.matrix / 1e6),
                " MB of memory, but there are ", std::round(cap / 1e6), " MB: ", advice);
    }
    try {
        return fit_in_memory(command, candidate);
    } catch (const std::bad_alloc&) {
        require(choose && can_stream,
                "the fit ran out of memory: ", can_stream ? "use --stream" : advice);
    }
    return fit_streamed(command, candidate);
}

}  // namespace

void FitCommand::run() const {
    const std::vector<Candidate<>> families = every_family(input.seed);
    const Candidate<>& family = find_family(families, model);
    if (save) require_output_path(*save, input.file);
    const FitOutcome fit = fit_within_memory(*this, family);
    const TableFacts& table = fit.table;
    const std::string description = describe_fit(family, fit.model);
    if (save) {
        save_fit(*save,
                 {fit.model, table.target, description, fit.held_out, fit.rows, fit.whole_target},
                 table.format);
    }
    const ModelView view = view_of(fit.model, true);
    const double error = fit.training_rmse, explained = fit.training_r2;

    if (input.json) {
        Json fields = table_facts(table);
        fields.update(Json{{"model", model}, {"training_rmse", error}, {"training_r2", explained}});
        fields["metric"] = metric_key(metric);
        fields["scale"] = scale_of(fit.model);
        fields["training_score"] = fit.training_score.value_or(error);
        fields["training_" + metric_key(metric)] = fit.training_score.value_or(error);
        fields["settings"] = family.settings_of(fit.model);
        fields["streamed"] = fit.streamed;
        if (fit.cv_rmse) fields["cv_rmse"] = *fit.cv_rmse;
        fields.update(as_json(view.fields));
        print_json(fields);
        return;
    }
    print_table_facts(table);
    if (fit.streamed) fmt::print("  - The table was read a chunk at a time.\n");
    print_prose("\nModel: {}\n", description);
    if (!view.fills.empty()) print_prose("  - {}\n", view.fills);
    fmt::print("\n{}", view.text);
    print_prose(
        "\nOn its own rows {}the RMSE is {} and R² is {}; `ockham compare` tests on new ones.\n",
        fit.training_score
            ? fmt::format("the {} is {}, ", metric.name, score_text(metric, *fit.training_score))
            : "",
        amount(error), share(explained));
    if (fit.cv_rmse) fmt::print("On held-out folds the RMSE is {}.\n", figure(*fit.cv_rmse));
    if (save) print_prose("Saved it to {}.\n", *save);
}

}  // namespace ockham::cli
