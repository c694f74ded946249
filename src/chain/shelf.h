// Large working arrays that chains borrow for a step, so that there are only as
// many as there are threads.
#ifndef HGIBBS_CHAIN_SHELF_H
#define HGIBBS_CHAIN_SHELF_H

#include <mutex>
#include <utility>

#include "core.h"

namespace hgibbs {

class Shelf {
 public:
  // It holds whatever its last user left.
  Values borrow(Index size) {
    const std::lock_guard<std::mutex> lock(mutex_);
    if (arrays_.empty()) return Values(size);
    Values array = std::move(arrays_.back());
    arrays_.pop_back();
    array.resize(size);
    return array;
  }

  void give_back(Values& array) {
    const std::lock_guard<std::mutex> lock(mutex_);
    arrays_.push_back(std::exchange(array, {}));
  }

 private:
  std::mutex mutex_;
  std::vector<Values> arrays_;
};

}  // namespace hgibbs

#endif
