#pragma once

#include <ockham/io/atomic_file.hpp>
#include <ockham/io/c_export.hpp>
#include <ockham/io/column_names.hpp>
#include <ockham/io/csv.hpp>
#include <ockham/io/csv_writer.hpp>
#include <ockham/io/forecaster.hpp>
#include <ockham/io/inverse_forecaster.hpp>
#include <ockham/io/model_view.hpp>
#include <ockham/io/saved_model.hpp>
#include <ockham/io/training_region.hpp>
#include <ockham/stream/shuffled_rows.hpp>
