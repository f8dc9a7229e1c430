// Every family in float, compared, saved and exported. The program does the same in double.

#include <ockham/io/json.hpp>
#include <ockham/ockham.hpp>

int main() {
    using namespace ockham;
    const auto cars = Screen{}.apply(read_csv<float>("auto_mpg.csv", {.target = "mpg"})).data;
    const auto result = Compare{.folds = 3}.run(every_family<float>(), cars);
    const auto model = result.learner.fit(cars);
    const auto loaded = model_from_json<float>(model_to_json(model)).model;
    const bool same = loaded.predict(cars) == model.predict(cars);
    return result.chosen != "mean" && same && !export_c(loaded).text.empty() ? 0 : 1;
}
