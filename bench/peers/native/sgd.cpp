// ensmallen's SGD on the leanest least-squares function that it can take.

#include <algorithm>
#include <ensmallen.hpp>
#include <numeric>
#include <random>

namespace {

template <class T>
struct SquaredError {
    const T* x;
    const T* y;
    std::size_t cols;
    std::vector<unsigned> order;
    std::mt19937 generator{1};

    std::size_t NumFunctions() const { return order.size(); }
    void Shuffle() { std::shuffle(order.begin(), order.end(), generator); }

    T EvaluateWithGradient(const arma::Mat<T>& w, std::size_t begin, arma::Mat<T>& gradient,
                           std::size_t batch) const {
        const T* slopes = w.memptr();
        T* sums = gradient.memptr();
        std::fill_n(sums, cols + 1, 0);
        T loss = 0;
        for (std::size_t i = begin; i < begin + batch; ++i) {
            const T* row = x + order[i] * cols;
            T error = slopes[cols] - y[order[i]];
#pragma omp simd reduction(+ : error)
            for (std::size_t j = 0; j < cols; ++j) error += row[j] * slopes[j];
#pragma omp simd
            for (std::size_t j = 0; j < cols; ++j) sums[j] += error * row[j];
            sums[cols] += error;
            loss += error * error;
        }
        return loss;
    }
};

template <class T>
void fit(const void* x, const void* y, int rows, int cols, int epochs, int batch, double step,
         double* out) {
    SquaredError<T> function{static_cast<const T*>(x), static_cast<const T*>(y), std::size_t(cols),
                             std::vector<unsigned>(rows)};
    std::iota(function.order.begin(), function.order.end(), 0);
    function.Shuffle();
    arma::Mat<T> w(cols + 1, 1, arma::fill::zeros);
    ens::StandardSGD(step, batch, std::size_t(epochs) * rows, -1, true).Optimize(function, w);
    std::copy(w.begin(), w.end(), out);
}

}  // namespace

extern "C" void ensmallen_fit(int bytes, const void* x, const void* y, int rows, int cols,
                              int epochs, int batch, double step, double* out) {
    (bytes == 4 ? fit<float> : fit<double>)(x, y, rows, cols, epochs, batch, step, out);
}
