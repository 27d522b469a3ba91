// A ray query is state behind a pointer, so its variable stays and each step runs.
// run: none simplify saturate
// check: OpRayQueryInitializeKHR
// check: OpRayQueryProceedKHR
// check: OpRayQueryGetIntersectionTKHR
#version 460
#extension GL_EXT_ray_query : require
layout(local_size_x = 1) in;
layout(binding = 0) uniform accelerationStructureEXT scene;
layout(binding = 1) buffer Result { float depth; };

void main() {
  rayQueryEXT query;
  rayQueryInitializeEXT(query, scene, 0u, 0xffu, vec3(0.0), 0.0, vec3(1.0), 9.0);
  while (rayQueryProceedEXT(query)) rayQueryConfirmIntersectionEXT(query);
  depth = rayQueryGetIntersectionTEXT(query, true);
}
