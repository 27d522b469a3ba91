// A lit, fogged surface, written for clarity and not for speed. `make demo` optimizes it.
#version 450

struct Light {
  vec3 position;
  float radius;
  vec3 color;
};

layout(binding = 0) uniform Scene {
  vec3 eye;
  float fog_density;
  vec3 fog_color;
  int light_count;
  Light lights[8];
} scene;
layout(binding = 1) uniform sampler2D albedo_map;

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 0) out vec4 color;

const float kPi = 3.14159265;
const float kShininess = 32.0;
const bool kShowNormals = false;

float saturate(float x) { return clamp(x, 0.0, 1.0); }

float falloff(Light light) {
  float reach = length(light.position - position) / light.radius;
  return pow(saturate(1.0 - reach), 2.0);
}

vec3 shade(Light light, vec3 albedo) {
  vec3 to_light = normalize(light.position - position);
  vec3 halfway = normalize(to_light + normalize(scene.eye - position));
  float facing = saturate(dot(normalize(normal), to_light));
  float gloss = pow(saturate(dot(normalize(normal), halfway)), kShininess);
  vec3 diffuse = albedo / kPi * light.color * facing * falloff(light);
  vec3 specular = (kShininess + 8.0) / (8.0 * kPi) * gloss * light.color * facing * falloff(light);
  return diffuse + specular;
}

void main() {
  vec4 albedo = texture(albedo_map, uv);
  vec3 lit = 0.03 * albedo.rgb;
  for (int i = 0; i < scene.light_count; ++i) lit += shade(scene.lights[i], albedo.rgb);
  if (kShowNormals) lit = normal * 0.5 + 0.5;
  float clarity = exp(-scene.fog_density * length(scene.eye - position));
  color = vec4(mix(scene.fog_color, lit, clarity), albedo.a);
}
