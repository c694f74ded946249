// Large working arrays that chains borrow for a step, so that there are only as
// many sets as there are threads.
#ifndef HGIBBS_CHAIN_SHELF_H
#define HGIBBS_CHAIN_SHELF_H

#include <algorithm>
#include <mutex>
#include <utility>

#include "core.h"

namespace hgibbs {

class Shelf {
 public:
  using Arrays = std::vector<Values>;

  // Leaves `arrays` alone if the shelf is empty. True if they are as this user
  // left them.
  bool borrow(const void* user, Arrays& arrays) {
    const std::lock_guard<std::mutex> lock(mutex_);
    if (sets_.empty()) return false;
    auto set = std::find_if(sets_.begin(), sets_.end(),
                            [=](const Set& x) { return x.last_user == user; });
    const bool untouched = set != sets_.end();
    if (!untouched) set = sets_.begin();
    arrays = std::move(set->arrays);
    sets_.erase(set);
    return untouched;
  }

  void give_back(const void* user, Arrays& arrays) {
    const std::lock_guard<std::mutex> lock(mutex_);
    sets_.push_back({user, std::exchange(arrays, {})});
  }

 private:
  struct Set {
    const void* last_user;
    Arrays arrays;
  };

  std::mutex mutex_;
  std::vector<Set> sets_;
};

}  // namespace hgibbs

#endif
