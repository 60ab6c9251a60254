/* Times llvmpipe on a scene of space.rs, with the same camera, sun, fog and bilinear texture.
 *
 * Build: cc -O2 space_peer.c -o space_peer $(pkg-config --cflags --libs osmesa) -lm
 * Usage: ./space_peer SCENE_FILE [PICTURE.ppm]
 *
 * Prints the median milliseconds of a second's frames, on one thread. Meshes wait in buffer objects. Like most small
 * games, it leaves it to OpenGL to drop what is out of view.
 */
#define _POSIX_C_SOURCE 200809L
#define GL_GLEXT_PROTOTYPES
#include <GL/osmesa.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { W = 640, H = 480, TEXTURE_SIDE = 128, MOST_MESHES = 8, MOST_FRAMES = 4096 };

typedef struct {
    GLuint buffers[2]; /* vertices, indices */
    int index_count, place_count;
    float (*places)[4]; /* x, y, z, yaw */
} Mesh;

static FILE *scene;
static unsigned char frame[H][W][4];

static void fail(const char *why) {
    fprintf(stderr, "space_peer: %s\n", why);
    exit(1);
}

static float *take(size_t count) {
    float *numbers = malloc(count * sizeof *numbers);
    if (!numbers || fread(numbers, sizeof *numbers, count, scene) != count) fail("the scene is cut short");
    return numbers;
}

static Mesh take_mesh(void) {
    const float *counts = take(3);
    Mesh mesh = {.index_count = counts[1], .place_count = counts[2]};
    size_t floats = 8 * (size_t)counts[0];
    glGenBuffers(2, mesh.buffers);
    glBindBuffer(GL_ARRAY_BUFFER, mesh.buffers[0]);
    glBufferData(GL_ARRAY_BUFFER, floats * sizeof(float), take(floats), GL_STATIC_DRAW);

    const float *listed = take(mesh.index_count);
    GLushort *indices = malloc(mesh.index_count * sizeof *indices);
    for (int i = 0; i < mesh.index_count; i++) indices[i] = listed[i];
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, mesh.buffers[1]);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, mesh.index_count * sizeof *indices, indices, GL_STATIC_DRAW);
    mesh.places = (float(*)[4])take(4 * mesh.place_count);
    return mesh;
}

static void set_up(const float *texels) {
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB8, TEXTURE_SIDE, TEXTURE_SIDE, 0, GL_RGBA, GL_FLOAT, texels);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glFogi(GL_FOG_MODE, GL_LINEAR);
    glFogf(GL_FOG_START, 14);
    glFogf(GL_FOG_END, 90);
    glFogfv(GL_FOG_COLOR, (float[]){0.5f, 0.5f, 0.5f, 1});
    glClearColor(0.5f, 0.5f, 0.5f, 1);
    glLightModelfv(GL_LIGHT_MODEL_AMBIENT, (float[]){0.4f, 0.4f, 0.4f, 1});
    glLightfv(GL_LIGHT0, GL_DIFFUSE, (float[]){0.6f, 0.6f, 0.6f, 1});
    glMaterialfv(GL_FRONT, GL_AMBIENT_AND_DIFFUSE, (float[]){1, 1, 1, 1});
    const GLenum features[] = {GL_TEXTURE_2D, GL_FOG, GL_LIGHTING, GL_LIGHT0, GL_DEPTH_TEST, GL_CULL_FACE};
    for (size_t i = 0; i < sizeof features / sizeof *features; i++) glEnable(features[i]);

    const double near = 0.1, top = near / sqrt(3);
    glMatrixMode(GL_PROJECTION);
    glFrustum(-top * W / H, top * W / H, -top, top, near, 1000);
    glMatrixMode(GL_MODELVIEW);
}

static float degrees(float radians) { return radians * 57.29578f; }

static void draw(const float *eye, const float *target, const Mesh *meshes, int mesh_count) {
    float x = target[0] - eye[0], y = target[1] - eye[1], z = target[2] - eye[2];
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glLoadIdentity();
    glRotatef(degrees(atan2f(-y, hypotf(x, z))), 1, 0, 0);
    glRotatef(degrees(atan2f(x, -z)), 0, 1, 0);
    glTranslatef(-eye[0], -eye[1], -eye[2]);
    glLightfv(GL_LIGHT0, GL_POSITION, (float[]){1, 3, 2, 0});
    for (const Mesh *mesh = meshes; mesh < meshes + mesh_count; mesh++) {
        glBindBuffer(GL_ARRAY_BUFFER, mesh->buffers[0]);
        glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, mesh->buffers[1]);
        glInterleavedArrays(GL_T2F_N3F_V3F, 0, NULL);
        for (int i = 0; i < mesh->place_count; i++) {
            const float *place = mesh->places[i];
            glPushMatrix();
            glTranslatef(place[0], place[1], place[2]);
            glRotatef(-degrees(place[3]), 0, 1, 0);
            glDrawElements(GL_TRIANGLES, mesh->index_count, GL_UNSIGNED_SHORT, NULL);
            glPopMatrix();
        }
    }
    glFinish();
}

static double now_ms(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1e3 + time.tv_nsec / 1e6;
}

static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void save_picture(const char *path) {
    FILE *file = fopen(path, "wb");
    if (!file) fail("the picture cannot be made");
    fprintf(file, "P6\n%d %d\n255\n", W, H);
    for (int y = H - 1; y >= 0; y--)
        for (int x = 0; x < W; x++) fwrite(frame[y][x], 1, 3, file);
    if (ferror(file) || fclose(file)) fail("the picture cannot be written");
}

int main(int argc, char **argv) {
    if (argc < 2 || !(scene = fopen(argv[1], "rb"))) fail("give it a file from `cargo bench --bench space -- SCENE --for-peer FILE`");
    setenv("LP_NUM_THREADS", "0", 1); /* One thread, as the console has. */
    OSMesaContext context = OSMesaCreateContextExt(OSMESA_RGBA, 16, 0, 0, NULL);
    if (!context || !OSMesaMakeCurrent(context, frame, GL_UNSIGNED_BYTE, W, H)) fail("OSMesa gives no context");
    if (!strstr((const char *)glGetString(GL_RENDERER), "llvmpipe")) fail("the renderer is not llvmpipe");

    const float *eye = take(3), *target = take(3);
    set_up(take(4 * TEXTURE_SIDE * TEXTURE_SIDE));
    Mesh meshes[MOST_MESHES];
    int mesh_count = *take(1);
    if (mesh_count > MOST_MESHES) fail("the scene has too many meshes");
    for (int i = 0; i < mesh_count; i++) meshes[i] = take_mesh();

    draw(eye, target, meshes, mesh_count); /* The first frame compiles shaders. */
    static double times[MOST_FRAMES];
    int frames = 0;
    for (double start = now_ms(); frames < MOST_FRAMES && now_ms() - start < 1000; frames++) {
        double before = now_ms();
        draw((float[]){eye[0] + frames % 20 / 200.f, eye[1], eye[2]}, target, meshes, mesh_count);
        times[frames] = now_ms() - before;
    }
    qsort(times, frames, sizeof *times, ascending);
    printf("%.3f\n", times[frames / 2]);
    if (argc > 2) save_picture(argv[2]);
    return 0;
}
