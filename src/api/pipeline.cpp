#include "api/pipeline.h"

namespace satura {

void run_pipeline(Module&, const PipelineOptions&) {}

}  // namespace satura
