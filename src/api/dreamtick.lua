---@meta
-- Dreamtick's Lua API, for editors. Colours are 0xRRGGBB, angles are radians clockwise, speeds are pixels a tick,
-- and frames and players count from 1. In a trailing table of options, an unknown key is an error.
--
-- A game may define the globals `init` (once, after main.lua), `update` and `draw` (on every tick).

---Writes its arguments to the terminal, with tabs between them.
---@param ... any
function print(...) end

---Runs a script of the cartridge once, and returns its result. `require("enemies.bat")` is enemies/bat.lua, or
---enemies/bat/init.lua.
---@param module string
---@return unknown
function require(module) end

-- gfx ---------------------------------------------------------------------------------------------------------------

---Drawing. A frame starts black, with no camera, clip or palette. Positions are rounded down to whole pixels.
gfx = {}

---@alias Blend "alpha"|"add"|"subtract"|"multiply"|"screen"

---@class Image
---@field name string
---@field width integer Of one frame.
---@field height integer
---@field frames integer

---@class Font
---@field name string
---@field size integer Its default size, from cart.toml.

---@class PaintOptions
---@field alpha? number From 0 to 1.
---@field blend? Blend

---@class ShapeOptions: PaintOptions
---@field outline? number Draws only a border this thick, inside the shape.

---@class ArtOptions: PaintOptions
---@field tint? integer Multiplies each colour.
---@field flash? number How far each colour moves to `flash_color`, from 0 to 1.
---@field flash_color? integer White unless given.

---@class OrientationOptions
---@field flip_x? boolean
---@field flip_y? boolean
---@field transpose? boolean Swaps x and y, before the flips.
---@field turns? integer Quarter turns clockwise, after the flips. The top left stays where it is.

---@class SpriteOptions: ArtOptions, OrientationOptions
---@field frame? integer
---@field animation? string An Aseprite tag, or an animation from cart.toml.
---@field time? integer Ticks since the animation began. The default is `sys.tick()`.
---@field slice? string Draws only this part, about the slice's own pivot.
---@field source? number[] Draws only this part of the frame: x, y, w and h.
---@field angle? number
---@field scale? number
---@field scale_x? number
---@field scale_y? number
---@field pivot_x? number The point that it turns and scales about, from its top left. The default is its centre.
---@field pivot_y? number

---@class TextOptions: PaintOptions
---@field font? Font|string "small" is built in, and is crisp at its own size.
---@field size? integer Pixels to the em. The built-in font is crisp at multiples of 16.
---@field width? number Lines wrap to fit this.
---@field align? "left"|"center"|"right" Within `width`, or without one, about x.
---@field line_height? number
---@field outline? integer Up to 4 pixels.
---@field outline_color? integer Black unless given.
---@field rich? boolean Obeys the tags `[color=ff8800]`, `[/color]`, `[image=coin]` and `[image=coin:2]`. `[[` is a bracket.
---@field letters? integer Draws only so many characters, each where the whole text would have it.

---@class Slice
---@field x integer
---@field y integer
---@field w integer
---@field h integer
---@field pivot_x? integer
---@field pivot_y? integer

---The size of the screen.
---@return integer width
---@return integer height
function gfx.size() end

---@class ZoomOptions
---@field zoom? number From 1/16 to 64. Text moves with it, and keeps its size.
---@field angle? number How far the camera is turned. The picture turns the other way.
---@field shift_x? number A fraction of a pixel more, which shows when it is zoomed in.
---@field shift_y? number

---Puts the point x, y at the top left of the screen, for what is drawn next, and then zooms and turns about the middle
---of the screen. With no arguments, resets it.
---@param x? number
---@param y? number
---@param options? ZoomOptions
---@return integer x Where it was.
---@return integer y
---@return ZoomOptions? options If it was zoomed or turned.
function gfx.camera(x, y, options) end

---Draws only inside a rectangle of the screen. With no arguments, resets it.
---@param x? number
---@param y? number
---@param w? number
---@param h? number
function gfx.clip(x, y, w, h) end

---Swaps colours in all art that is drawn next: sprites, tiles, entities and textures. With no argument, resets it.
---@param swaps? table<integer, integer> As in `{ [0xff0000] = 0x0000ff }`, which draws red as blue.
function gfx.palette(swaps) end

---Fills the screen, or the clip rectangle. With no colour, it makes a canvas see-through.
---@param color? integer
function gfx.clear(color) end

---@param x number
---@param y number
---@param color integer
---@param options? PaintOptions
function gfx.pixel(x, y, color, options) end

---@class LineOptions: PaintOptions
---@field width? number

---Both ends are drawn.
---@param x1 number
---@param y1 number
---@param x2 number
---@param y2 number
---@param color integer
---@param options? LineOptions
function gfx.line(x1, y1, x2, y2, color, options) end

---Lines from each point to the next, with round bends. Where it crosses itself, it is drawn once.
---@param points number[]|Point[] An x and a y for each of up to 4,096.
---@param color integer
---@param options? LineOptions
function gfx.polyline(points, color, options) end

---It need not be convex. Its outline lies half inside and half outside.
---@param points number[]|Point[] An x and a y for each of up to 4,096.
---@param color integer
---@param options? ShapeOptions
function gfx.polygon(points, color, options) end

---@param x number
---@param y number
---@param w number
---@param h number
---@param color integer
---@param options? ShapeOptions
function gfx.rect(x, y, w, h, color, options) end

---It is `2 * radius + 1` pixels across.
---@param x number
---@param y number
---@param radius number
---@param color integer
---@param options? ShapeOptions
function gfx.circle(x, y, radius, color, options) end

---@class EllipseOptions: ShapeOptions
---@field angle? number

---@param x number
---@param y number
---@param radius_x number
---@param radius_y number
---@param color integer
---@param options? EllipseOptions
function gfx.ellipse(x, y, radius_x, radius_y, color, options) end

---sprites/ui/heart.png is "ui/heart". Wherever an image is wanted, its name does as well.
---@param name string
---@return Image
function gfx.image(name) end

---An image that can be drawn on, of up to 640 by 480. It starts see-through, and takes 4 bytes of video RAM a pixel.
---@param width integer
---@param height integer
---@return Image
function gfx.canvas(width, height) end

---Gives a canvas's video RAM back.
---@param canvas Image
function gfx.free(canvas) end

---@class TargetOptions
---@field erase? boolean What is drawn makes the canvas see-through instead, as far as it is opaque.

---Sends what is drawn next to a canvas, with no camera, clip or palette. With no argument, or when `draw` ends, it goes
---to the screen again, which has kept its own.
---@param canvas? Image
---@param options? TargetOptions
---@return Image? before
function gfx.target(canvas, options) end

---A pixel of a canvas or of any other image. The screen cannot be read.
---@param image Image|string
---@param x number
---@param y number
---@param frame? integer
---@return integer? color Nil where it is see-through, and outside it.
---@return number alpha
function gfx.read(image, x, y, frame) end

---@class WriteOptions
---@field w? integer How many pixels of a list make a row. The default is the canvas's width.
---@field alpha? number

---Sets a pixel of a canvas, or a list of them row by row. Each call copies the canvas, so give many at once.
---@param canvas Image
---@param x number
---@param y number
---@param colors integer|false|(integer|false)[] False is see-through.
---@param options? WriteOptions
function gfx.write(canvas, x, y, colors, options) end

---Where a slice is on a frame.
---@param image Image|string
---@param name string
---@param frame? integer
---@return Slice
function gfx.slice(image, name, frame) end

---Draws an image with its top left at x, y.
---@param image Image|string
---@param x number
---@param y number
---@param options? SpriteOptions
function gfx.sprite(image, x, y, options) end

---Draws many frames of one image.
---@param image Image|string
---@param sprites number[] Four numbers for each: x, y, frame, and the sum of 1 (flip_x), 2 (flip_y) and 4 (transpose).
---@param options? ArtOptions
function gfx.batch(image, sprites, options) end

---@class NineSliceOptions: ArtOptions
---@field frame? integer
---@field slice? string Draws only this part, and stretches the slice's own centre.
---@field border? integer The pixels on each side that do not stretch. The default is a third of the art.

---Stretches an image over a rectangle, while its corners keep their size.
---@param image Image|string
---@param x number
---@param y number
---@param w number
---@param h number
---@param options? NineSliceOptions
function gfx.nine_slice(image, x, y, w, h, options) end

---fonts/title.ttf, fonts/title.fnt or fonts/title.png is "title".
---@param name string
---@return Font
function gfx.font(name) end

---Draws text with the top of its first line at y.
---@param text string|number
---@param x number
---@param y number
---@param color? integer White unless given.
---@param options? TextOptions
---@return integer width
---@return integer height
function gfx.text(text, x, y, color, options) end

---The size that `gfx.text` would draw.
---@param text string|number
---@param options? TextOptions
---@return integer width
---@return integer height
---@return integer? letters Of a rich text: how many characters and pictures it shows.
function gfx.measure(text, options) end

---The lines that `gfx.text` would draw with the same options, for text that is shown a page or a letter at a time.
---@param text string|number
---@param options? TextOptions
---@return string[]
function gfx.wrap(text, options) end

---Makes a text show as it is inside a rich one, as a player's name must.
---@param text string|number
---@return string
function gfx.escape(text) end

---Fills the pixels whose centres are inside. Triangles that share an edge neither overlap nor leave a gap.
---@param x1 number
---@param y1 number
---@param x2 number
---@param y2 number
---@param x3 number
---@param y3 number
---@param color integer
---@param options? PaintOptions
function gfx.triangle(x1, y1, x2, y2, x3, y3, color, options) end

---@class Vertex
---@field x number
---@field y number
---@field z? number Puts it in space, as `gfx.view` sees it. Without a z it is on the screen.
---@field distance? number On the screen, how far it is from the eye, for perspective and depth. The default is 1.
---@field u? number In texels. If a triangle reaches outside the image, the image repeats.
---@field v? number
---@field color? integer Multiplies the texture. White unless given.
---@field alpha? number

---@alias TextureFilter "nearest"|"bilinear"|"mipmap"|"nearest_mipmap"

---@class FinishOptions: ArtOptions
---@field frame? integer
---@field filter? TextureFilter A mipmap keeps what is far away from shimmering. A glTF has one unless told otherwise.
---@field cull? "none"|"back"|"front" The front goes anticlockwise. The default is "back" for a one-sided mesh.
---@field cutout? boolean Each texel is opaque or clear, as for leaves, so it needs no sorting.
---@field depth? boolean Whether nearer triangles hide it, and it hides further ones. The default in space is true.
---@field depth_bias? integer From 0 to 16. It lies over what has less in the same plane, as a decal or a shadow must.

---@class SurfaceOptions: FinishOptions
---@field image? Image|string
---@field scroll? number[] Added to u and v, in widths and heights of the texture.

---@class TrianglesOptions: SurfaceOptions
---@field indices? integer[] Three vertices' numbers for each triangle.

---Draws a triangle for every three vertices.
---@param vertices Vertex[]
---@param options? TrianglesOptions
function gfx.triangles(vertices, options) end

---@class ViewOptions
---@field eye? number[] x, y and z. The default is `{ 0, 0, 5 }`.
---@field target? number[] What the eye looks at. The default is `{ 0, 0, 0 }`.
---@field up? number[]
---@field fov? number The angle from top to bottom. The default is a sixth of a turn.
---@field ortho? number Instead of a fov: no perspective, and this much of space shows from top to bottom.
---@field near? number Anything nearer is cut off. The default is 0.1, and the least is 1/16.
---@field light? number[] The direction in which the sun stands.
---@field light_color? integer
---@field ambient? integer
---@field fog? number[] The distances at which it begins, and at which it hides all.
---@field fog_color? integer
---@field dither? boolean Hides the bands in light and fog. The default is true from edition 2.
---@field sort? boolean Draws translucent triangles last, from far to near. The default is true from edition 2.

---Sets the 3D camera for the rest of the frame, over the clip rectangle, and clears the depth buffer. In space x is
---right, y is up, and z is towards the viewer.
---@param options? ViewOptions
---@param more? ViewOptions From edition 2. They overrule the first, as in `gfx.view(space.camera(), { fog = { 9, 40 } })`.
function gfx.view(options, more) end

---Where a point in space is on the screen, or nil if it is behind the eye.
---@param x number
---@param y number
---@param z number
---@return number? x
---@return number y
---@return number distance
function gfx.project(x, y, z) end

---Adds a point light for the meshes that are drawn next in this view. There can be 64.
---@param x number
---@param y number
---@param z number
---@param radius number Where its light has faded to nothing.
---@param color? integer White unless given.
function gfx.lamp(x, y, z, radius, color) end

---@class SkyOptions: PaintOptions
---@field top? integer
---@field horizon? integer The default is the fog's colour, if there is fog.
---@field bottom? integer The default is the horizon's.
---@field image? Image|string A panorama: once round, and from straight up to straight down. The colours multiply it.
---@field yaw? number Turns the image.
---@field filter? TextureFilter The default is "bilinear".

---Fills the view with a sky that is endlessly far away. Call it before the rest is drawn.
---@param options? SkyOptions
function gfx.sky(options) end

---@class BillboardOptions: FinishOptions
---@field w? number Its size in space. Without both, it keeps its shape. The default height is 1.
---@field h? number
---@field pivot? number[] The point of it that is at x, y, z. `{ 0.5, 0.5 }` is its middle, and `{ 0.5, 1 }` its foot.
---@field angle? number
---@field upright? boolean It turns only about y, as a tree or a person does.
---@field flip_x? boolean
---@field flip_y? boolean

---Draws a picture in space that faces the eye.
---@param image Image|string
---@param x number
---@param y number
---@param z number
---@param options? BillboardOptions
function gfx.billboard(image, x, y, z, options) end

---@class Model
---@field name string
---@field triangles integer
---@field animations string[]
---@field nodes string[]

---models/ship.glb or models/ship.obj is "ship".
---@param name string
---@return Model
function gfx.model(name) end

---@class ModelVertex
---@field x number
---@field y number
---@field z number
---@field nx? number Its normal. Without one, it takes the mean of its triangles'.
---@field ny? number
---@field nz? number
---@field u? number In texels of the model's image. If it has none, from 0 to 1 across any that `gfx.mesh` gives it.
---@field v? number
---@field color? integer
---@field alpha? number

---@class MakeModelOptions
---@field indices? integer[] Three vertices' numbers for each triangle. Without them, every three vertices are one.
---@field image? Image|string
---@field filter? TextureFilter The default is "mipmap".

---Builds a model in main RAM. It takes the place of any other of that name. There can be 1,024.
---@param name string
---@param vertices ModelVertex[]
---@param options? MakeModelOptions
---@return Model
function gfx.make_model(name, vertices, options) end

---@class Playhead
---@field animation? string|integer By its name, or its number from 1.
---@field time? number In ticks.
---@field loop? boolean If false, it stops at its end.

---@class MeshOptions: SurfaceOptions, Playhead
---@field from? Playhead The animation that it is leaving.
---@field fade? number From 0, which is all `from`, to 1.
---@field hide? string[] Nodes that do not show, nor does anything under them.
---@field yaw? number About y. Each angle is clockwise, seen from the positive end of its axis.
---@field pitch? number About x, before the yaw.
---@field roll? number About z, before the pitch.
---@field scale? number
---@field scale_x? number
---@field scale_y? number
---@field scale_z? number
---@field lit? boolean If false, it shows its colours as they are.
---@field hold? table<string, Model|string> Hangs models on up to 8 nodes, as in `{ hand = "sword" }`.

---Draws a model, as `gfx.view` sees it.
---@param model Model|string
---@param x number
---@param y number
---@param z number
---@param options? MeshOptions
function gfx.mesh(model, x, y, z, options) end

---The least box round a posed model that stands at 0, 0, 0, or nil if none of it shows. What it holds does not count.
---@param model Model|string
---@param options? MeshOptions
---@return number? min_x
---@return number min_y
---@return number min_z
---@return number max_x
---@return number max_y
---@return number max_z
function gfx.bounds(model, options) end

---Where a node is, in a posed model that stands at 0, 0, 0.
---@param model Model|string
---@param node string
---@param options? MeshOptions
---@return number x
---@return number y
---@return number z
function gfx.node(model, node, options) end

---How long one of a model's animations is.
---@param model Model|string
---@param animation string|integer
---@return number ticks
function gfx.duration(model, animation) end

---@class LightOptions
---@field strength? number 1 shows art as it is, and 2 is the brightest.
---@field shadows? boolean Whether the area's solid terrain stops it. One-way platforms do not.
---@field depth? number How many pixels it reaches into a wall. The default is 8.

---Adds a light for the next `gfx.apply_lights`.
---@param x number
---@param y number
---@param radius number Up to 2048.
---@param color? integer White unless given.
---@param options? LightOptions
function gfx.light(x, y, radius, color, options) end

---Darkens what has been drawn so far, but where the lights fall. What is drawn next is not darkened.
---@param ambient integer The light that is everywhere.
function gfx.apply_lights(ambient) end

-- fx ----------------------------------------------------------------------------------------------------------------

---Particles and weather. They move by themselves, and never change what `math.random` gives.
fx = {}

---@alias Range number|number[] A number, or two between which each particle picks its own.

---@class ParticleOptions
---@field count? integer
---@field w? number The box about x, y in which they start.
---@field h? number
---@field speed? Range The default is `{ 0.5, 2 }`, or in space `{ 0.02, 0.08 }`.
---@field vx? number Added to each one's own speed.
---@field vy? number
---@field gravity? number Added to its speed downwards, on each tick.
---@field wind? number The same, to the right.
---@field drag? number The share of its speed that it loses in a tick.
---@field life? Range In ticks. The default is `{ 20, 40 }`.
---@field shape? "square"|"circle"|"streak"
---@field image? Image|string Instead of a shape. It goes through all the frames in its life.
---@field spin? Range Of an image, in a tick.
---@field size? number Pixels across, the length of a streak in ticks of travel, or the scale of an image. In space, a width.
---@field end_size? number
---@field color? integer
---@field end_color? integer
---@field alpha? number
---@field end_alpha? number The default is 0.
---@field blend? Blend
---@field layer? integer Which `fx.draw` draws them. The default is 1.

---@class EmitOptions: ParticleOptions
---@field angle? Range Which way they fly. The default is every way.

---Makes particles, as long as there are fewer than 32,768. Leaving an area or a scene removes them.
---@param x number
---@param y number
---@param options? EmitOptions
function fx.emit(x, y, options) end

---@class Emit3dOptions: ParticleOptions
---@field d? number The depth of the box in which they start.
---@field direction? number[] Which way they fly. The default is every way.
---@field spread? number How far they stray from the direction. The default is a sixteenth of a turn.
---@field vz? number

---Makes particles in space, for `fx.draw_3d`.
---@param x number
---@param y number
---@param z number
---@param options? Emit3dOptions
function fx.emit_3d(x, y, z, options) end

---@class WeatherOptions
---@field strength? number From 0, which ends it, to 1. The default is 0.5.
---@field wind? number
---@field color? integer
---@field layer? integer

---Starts or changes one kind of weather, and leaves the others. With no argument, ends them all.
---@param kind? "rain"|"snow"|"fog"
---@param options? WeatherOptions
function fx.weather(kind, options) end

---Draws particles and then weather, through the world's camera if there is one.
---@param layer? integer The default is 1.
function fx.draw(layer) end

---Draws the particles in space, as `gfx.view` sees them.
---@param layer? integer The default is 1.
function fx.draw_3d(layer) end

---Removes every particle.
function fx.clear() end

-- input -------------------------------------------------------------------------------------------------------------

---Four pads, a keyboard and a mouse. "Pressed" and "released" are true for one tick.
input = {}

---@alias Button "up"|"down"|"left"|"right"|"a"|"b"|"x"|"y"|"start"
---@alias MouseButton "left"|"right"|"middle"

---@param button Button
---@param player? integer
---@return boolean
function input.down(button, player) end

---@param button Button
---@param player? integer
---@return boolean
function input.pressed(button, player) end

---@param button Button
---@param player? integer
---@return boolean
function input.released(button, player) end

---Where the player is steering: by the d-pad, or if that is not held, by the stick.
---@param player? integer
---@return number x From -1 to 1.
---@return number y Down is positive.
function input.direction(player) end

---@param player? integer
---@return number x From -1 to 1.
---@return number y Down is positive.
function input.stick(player) end

---@param player? integer
---@return number x From -1 to 1.
---@return number y Down is positive.
function input.right_stick(player) end

---Shakes a pad, in place of any shaking that it has left. A pad without motors does nothing.
---@param strength number From 0 to 1.
---@param ticks integer
---@param player? integer
function input.rumble(strength, ticks, player) end

---@param player? integer
---@return number left From 0 to 1.
---@return number right
function input.triggers(player) end

---Keys are "a" to "z", "0" to "9", "up", "space", "enter", "escape", "left_shift", "page_up", "pad_0" and so on.
---@param key string
---@return boolean
function input.key_down(key) end

---@param key string
---@return boolean
function input.key_pressed(key) end

---@param key string
---@return boolean
function input.key_released(key) end

---The character typed in this tick, or "".
---@return string
function input.typed() end

---In pixels of the screen.
---@return integer x
---@return integer y
function input.mouse() end

---@param button? MouseButton
---@return boolean
function input.mouse_down(button) end

---@param button? MouseButton
---@return boolean
function input.mouse_pressed(button) end

---@param button? MouseButton
---@return boolean
function input.mouse_released(button) end

---Notches turned away from the player in this tick.
---@return integer
function input.wheel() end

---Hides the pointer and holds it still, so that `input.mouse_motion` has no edge. The pause menu lets it go meanwhile.
---@param captured? boolean The default is true.
function input.capture_mouse(captured) end

---How far a captured mouse has moved in this tick, in the desktop's pixels. It is 0, 0 while the mouse is free.
---@return integer x
---@return integer y Down is positive.
function input.mouse_motion() end

-- audio -------------------------------------------------------------------------------------------------------------

---64 voices and music. With every voice busy, a new sound takes the oldest that is not looping.
audio = {}

---@class FadeOptions
---@field fade? integer Ticks that the change of volume takes.

---@class SoundOptions: FadeOptions
---@field volume? number From 0 to 4.
---@field pan? number From -1, left, to 1.
---@field pitch? number A multiple of the recorded speed, up to 16.
---@field loop? boolean
---@field low_pass? number Dulls what is above this many Hz. From 20000 up, it is off.
---@field send? number How much of it goes to the echo or reverb: 1 for a sound, and 0 for music, unless given.

---sounds/jump.wav is "jump".
---@param name string
---@param options? SoundOptions
---@return integer voice
function audio.play(name, options) end

---Changes a sound while it plays. One that has ended is left alone.
---@param voice integer
---@param options SoundOptions
function audio.set(voice, options) end

---Stops one sound, or with nil, all.
---@param voice? integer
---@param options? FadeOptions
function audio.stop(voice, options) end

---@param voice integer
---@return boolean
function audio.playing(voice) end

---Fades from the music that is playing to music/NAME, which loops unless told not to. If that is playing already, it
---goes on with the new options.
---@param name? string
---@param options? SoundOptions
---@return string? playing
function audio.music(name, options) end

---@param options? FadeOptions
function audio.stop_music(options) end

---How far into its recording the music or a sound is. It follows the pitch and the loop.
---@param voice? integer The default is the music.
---@return number? seconds Nil if it is not playing.
function audio.position(voice) end

---@class EffectOptions
---@field volume? number From 0 to 1. The default is 0.4.
---@field damping? number From 0 to 1: how much sooner high notes die away. The default is 0.3.

---@class EchoOptions: EffectOptions
---@field delay? integer In ticks, up to 60. The default is 15.
---@field feedback? number How loud each echo is beside the one before, up to 0.95. The default is 0.4.

---Sets the one effect that the console has, in place of any reverb. False switches it off.
---@param options? EchoOptions|false
function audio.echo(options) end

---@class ReverbOptions: EffectOptions
---@field length? integer The ticks that it takes to die away, from 6 to 1200. The default is 90.

---Sets the one effect that the console has, in place of any echo. False switches it off.
---@param options? ReverbOptions|false
function audio.reverb(options) end

-- level -------------------------------------------------------------------------------------------------------------

---Maps. A level holds areas, and an area holds layers. Cells count from 0 and tiles are numbered as in Tiled.
---A layer goes by its name, or by its path through its groups, such as "town/roofs".
level = {}

---@class Area
---@field name string
---@field class string
---@field projection "orthogonal"|"isometric"|"staggered"|"hexagonal"
---@field x integer In pixels, like y, w and h.
---@field y integer
---@field w integer
---@field h integer
---@field first_column integer
---@field first_row integer
---@field columns integer
---@field rows integer
---@field cell_w integer
---@field cell_h integer
---@field world_x integer Its place in an LDtk world.
---@field world_y integer
---@field background? integer The editor's background colour, for `gfx.clear`.
---@field properties table<string, any>

---@class LayerOptions: ArtOptions
---@field visible? boolean
---@field front? boolean Whether `level.draw_front` draws it, and not `level.draw_back`.
---@field x? number Its offset.
---@field y? number
---@field parallax_x? number 1 moves with the world, and 0 stays on the screen.
---@field parallax_y? number
---@field repeat_x? boolean
---@field repeat_y? boolean

---@class Layer: LayerOptions
---@field name string
---@field path string
---@field class string
---@field kind "tiles"|"image"|"objects"
---@field properties table<string, any>

---@class Point
---@field x number
---@field y number

---Whatever corner its editor measures from, x and y are the top left of a box that is turned about its centre.
---@class Object
---@field id integer
---@field name string
---@field class string
---@field layer? string
---@field shape "box"|"ellipse"|"point"|"polygon"|"polyline"
---@field x number
---@field y number
---@field z? number In an area in space, as `yaw` is.
---@field yaw? number
---@field w number
---@field h number
---@field angle number
---@field points? Point[]
---@field visible boolean
---@field tile? integer
---@field flip_x? boolean
---@field flip_y? boolean
---@field properties table<string, any>

---@class CellOptions: OrientationOptions
---@field solid? boolean The default is what the tile or the layer says.
---@field value? integer For an LDtk IntGrid.

---@class Cell
---@field tile integer 0 is none.
---@field value integer
---@field flip_x boolean
---@field flip_y boolean
---@field transpose boolean
---@field solid boolean

---@class TileInfo
---@field tileset string
---@field id integer Within its tileset.
---@field class string
---@field w integer
---@field h integer
---@field shapes Object[]
---@field properties table<string, any>

---Drops the level that is loaded, loads one afresh, and enters an area of it: the first, unless one is given.
---@param name string
---@param area? string
function level.load(name, area) end

---Enters another area of the level. Entities that are not persistent go, and the area's objects are spawned.
---@param area string
function level.enter(area) end

---@class MakeAreaOptions
---@field tileset? Image|string Frame 1 is tile 1, and so on. Without one, it has the tiles of the present area.
---@field tiles? table<integer, table> Properties by a tile's number, as in `{ [2] = { solid = true } }`.
---@field layers? (string|table)[] Names, or tables such as `{ name = "walls", solid = true }`. The default is "tiles".
---@field projection? "orthogonal"|"isometric"|"staggered"|"hexagonal"
---@field cell_w? integer The default is a tile's size.
---@field cell_h? integer
---@field properties? table<string, any>

---Makes an empty area for `level.set_cell` to fill, and enters it. It takes the place of any other of that name.
---@param name string
---@param columns integer
---@param rows integer
---@param options? MakeAreaOptions
function level.make(name, columns, rows, options) end

---@return string? level
---@return string? area
function level.name() end

---@param name? string The default is the area that has been entered.
---@return Area
function level.area(name) end

---@return string[]
function level.areas() end

---Back to front.
---@return Layer[]
function level.layers() end

---Changes a layer, or each layer of a group.
---@param layer string
---@param options LayerOptions
function level.set_layer(layer, options) end

---@param layer? string
---@return Object[]
function level.objects(layer) end

---@param name_or_id string|integer
---@return Object?
function level.object(name_or_id) end

---@param tile integer
---@return TileInfo?
function level.tile_info(tile) end

---@param layer string
---@param column integer
---@param row integer
---@return integer tile 0 is none.
function level.tile(layer, column, row) end

---@param layer string
---@param column integer
---@param row integer
---@return Cell
function level.cell(layer, column, row) end

---The change lasts until the level is loaded again.
---@param layer string
---@param column integer
---@param row integer
---@param tile integer
---@param options? CellOptions
function level.set_cell(layer, column, row, tile, options) end

---Whether the cell under a point is solid on any layer.
---@param x number
---@param y number
---@return boolean
function level.solid(x, y) end

---@class PathOptions
---@field radius? number The body that is to walk it. The default is a point.
---@field w? number Instead of a radius, with `h`.
---@field h? number
---@field cost? string The tiles' property that says how slow a cell is, where 0 closes it. The default is "cost".
---@field range? number It gives up on a path that is longer than this.

---The cheapest way round solid terrain, as points to walk through in straight lines. The last is x2, y2.
---@param x1 number
---@param y1 number
---@param x2 number
---@param y2 number
---@param options? PathOptions
---@return Point[]? points Nil if there is no way.
function level.path(x1, y1, x2, y2, options) end

---@param x number
---@param y number
---@param layer? string Takes that layer's grid and offset.
---@return integer column
---@return integer row
function level.to_cell(x, y, layer) end

---The centre of a cell.
---@param column integer
---@param row integer
---@param layer? string
---@return number x
---@return number y
function level.to_pixel(column, row, layer) end

---Draws all visible layers, or the layers and groups that are named.
---@param ... string
function level.draw(...) end

---Draws the layers that are behind the entities.
function level.draw_back() end

---Draws the layers that are in front of the entities.
function level.draw_front() end

-- world -------------------------------------------------------------------------------------------------------------

---Entities, collision, the camera, scenes and timers. The world steps by itself, between `update` and `draw`.
world = {}

---A circle, a box or a polygon, placed about the entity and turned by its angle.
---@class Shape
---@field radius? number
---@field w? number
---@field h? number
---@field points? number[] The x and y of up to 32 corners. One that is not convex is cut into triangles.
---@field x? number From the entity's position.
---@field y? number
---@field angle? number
---@field upright? boolean The box does not turn with the entity.

---@class Hit
---@field time number From 0 to 1, through the tick or along the ray.
---@field x number Where they touch.
---@field y number
---@field nx number The normal, which points away from what was hit.
---@field ny number
---@field entity? Entity What a ray hit.
---@field layer? string For terrain, with either a cell or an object.
---@field column? integer
---@field row? integer
---@field tile? integer
---@field object? integer

---@class InputEvent
---@field type "pressed"|"released"|"wheel"|"typed"
---@field button? Button
---@field player? integer
---@field key? string
---@field mouse? MouseButton
---@field notches? integer
---@field text? string

---@class Task
---@field done? boolean
---@field cancel fun(self: Task)

---An entity, or a kind of them.
---@class Entity
---@field id integer Read-only, like `kind`, `alive` and the four that start with `on_` or `wall_`.
---@field kind string
---@field alive boolean
---@field x number Its centre.
---@field y number
---@field vx number
---@field vy number
---@field ax number
---@field ay number
---@field gravity number Above 0, it also makes a sliding entity stand on slopes and follow them.
---@field angle number
---@field spin number Added to the angle on each tick.
---@field shape Shape|Shape[]|nil Reading gives a copy, so assign a whole new one.
---@field terrain "slide"|"bounce"|"stop"|"pass"|"ignore" What it does on meeting terrain or a solid entity.
---@field bounciness number
---@field solid boolean Others treat it as terrain, and ride it.
---@field one_way boolean Solid, but only from above.
---@field drop_through boolean Falls through one-way platforms.
---@field on_ground boolean
---@field on_ceiling boolean
---@field on_wall boolean
---@field wall_side -1|0|1
---@field group string|string[] "default" unless given.
---@field collides string|string[]|nil The groups that it meets, or nil for all. Both sides must agree.
---@field parent Entity? It never meets its parent.
---@field ttl integer? Ticks until it is removed.
---@field pause integer Ticks for which it neither updates, moves nor ages. Its hits and timers go on.
---@field damage number Taken from the health of what it touches, on each tick that it does.
---@field health number? When damage brings it to 0, the entity is removed.
---@field persistent boolean Stays when the area changes.
---@field once boolean Once removed, its map object stays empty until the level is loaded again.
---@field warps boolean? Warps take it.
---@field z number Greater is in front.
---@field visible boolean
---@field image Image|string|nil Drawn centred on it.
---@field frame integer
---@field animation string? Setting the one that is playing does not restart it.
---@field flip_x boolean Flips its shapes too.
---@field flip_y boolean
---@field offset_x number Moves its image.
---@field offset_y number
---@field scale number Of its image.
---@field alpha number
---@field tint integer
---@field flash number
---@field blend Blend
---@field margin number How far past its image and shapes its draw hook may draw. 64 unless given.
---@field sounds table<string, string>? For `play`. Those under "spawn" and "removed" play by themselves.
---@field object { id: integer, name: string, w: number, h: number, points: Point[]? }? What the map spawned it from.
---@field spawn fun(self: Entity)?
---@field listen fun(self: Entity, event: InputEvent)?
---@field update fun(self: Entity)?
---@field collide fun(self: Entity, other: Entity, hit: Hit)?
---@field bump fun(self: Entity, hit: Hit)? It has met terrain.
---@field animation_end fun(self: Entity, animation: string)?
---@field draw fun(self: Entity)? In place of its image.
---@field removed fun(self: Entity)?
---@field [string] any
local Entity = {}

---Safe at any time, and more than once. The entity's fields can still be read.
function Entity:remove() end

---Whether it is of a kind, or of one that extends it.
---@param kind Entity|string
---@return boolean
function Entity:is(kind) end

---Takes from its health, and removes it if none is left.
---@param damage number
function Entity:hurt(damage) end

---Plays an animation from its start.
---@param animation string
function Entity:animate(animation) end

---Plays one of its `sounds`, or else the sound of that name.
---@param name string
---@param options? PlacedSoundOptions In space, the sound goes where the entity does.
---@return integer? voice
function Entity:play(name, options) end

---Draws its image or model, as happens when it has no draw hook.
function Entity:draw_sprite() end

---Like `world.after`, but it ends with the entity.
---@param ticks integer
---@param action fun(self: Entity)
---@return Task
function Entity:after(ticks, action) end

---@param ticks integer
---@param action fun(self: Entity)
---@return Task
function Entity:every(ticks, action) end

---@param body fun(self: Entity, ...: any)
---@param ... any
---@return Task
function Entity:run(body, ...) end

---@class FilterOptions
---@field kind? Entity|string
---@field group? string
---@field ignore? Entity
---@field entities? boolean False makes a ray see only terrain.
---@field terrain? boolean False makes a ray see only entities.

---A kind, with those that extend it, or a table of options.
---@alias Filter string|Entity|FilterOptions

---@class CameraOptions
---@field follow? Entity|false
---@field x? number Looks at a point, and stops following.
---@field y? number
---@field lead_x? number From the entity to the point that is followed.
---@field lead_y? number
---@field slack_w? number A box in which that point can move while the camera stays.
---@field slack_h? number
---@field lag? number The share of the way that is left for later ticks, from 0 to 1.
---@field bounded? boolean Keeps inside the area, but for shaking. True unless given.
---@field zoom? number From 1/16 to 64.
---@field angle? number How far it is turned. The level turns the other way.

---@class WarpOptions
---@field level? string
---@field area? string
---@field to? string|integer The name or id of the object to arrive at.
---@field x? number
---@field y? number
---@field z? number

---@class Scene
---@field enter fun(self: Scene, ...: any)?
---@field update fun(self: Scene)?
---@field draw fun(self: Scene)?
---@field leave fun(self: Scene)?
---@field [string] any

---Defines a kind of entity. A map's object whose class is `name` is spawned as one.
---@param name string
---@param fields? table Any of `Entity`'s fields, the author's own, and `extends`, a kind.
---@return Entity
function world.kind(name, fields) end

---@param kind Entity|string
---@param fields? table
---@return Entity
function world.spawn(kind, fields) end

---Takes out every entity, without hooks or sounds.
function world.clear() end

---Stops every entity, or lets them go on, as for a menu or dialogue. Timers, coroutines and drawing do not stop. A
---change of scene ends it.
---@param frozen boolean
function world.freeze(frozen) end

---Moves an entity, to another area or level if one is given, at the end of this tick's step.
---@param entity Entity
---@param options WarpOptions
function world.warp(entity, options) end

---Draws the entities in view by z, and by depth among the tiles of layers that have the property `sorted`.
function world.draw() end

---Outlines terrain in blue, one-way terrain in yellow, entities in green, and this tick's contacts in red.
function world.debug() end

---Sets the camera of `level.draw` and `world.draw`. False switches it off.
---@param options? CameraOptions|false
---@return integer x The point at the top left of the screen, for `gfx.camera`.
---@return integer y
---@return ZoomOptions? options
function world.camera(options) end

---Where a point of the level shows.
---@param x number
---@param y number
---@return number x
---@return number y
function world.to_screen(x, y) end

---What is under a point of the screen, as in `world.from_screen(input.mouse())`.
---@param x number
---@param y number
---@return number x
---@return number y
function world.from_screen(x, y) end

---@param pixels number
---@param ticks? integer 20 unless given.
function world.shake(pixels, ticks) end

---@param id integer
---@return Entity?
function world.get(id) end

---By id.
---@param filter? Filter
---@return Entity[]
function world.all(filter) end

---@param filter? Filter
---@return Entity?
function world.first(filter) end

---@param filter? Filter
---@return integer
function world.count(filter) end

---@param x number
---@param y number
---@param filter? Filter
---@return Entity?
---@return number? distance
function world.nearest(x, y, filter) end

---The entities that overlap a rectangle, by id.
---@param x number
---@param y number
---@param w number
---@param h number
---@param filter? Filter
---@return Entity[]
function world.in_rect(x, y, w, h, filter) end

---@param x number
---@param y number
---@param radius number
---@param filter? Filter
---@return Entity[]
function world.in_circle(x, y, radius, filter) end

---The first entity or terrain on the line between two points.
---@param x1 number
---@param y1 number
---@param x2 number
---@param y2 number
---@param filter? Filter
---@return Hit?
function world.raycast(x1, y1, x2, y2, filter) end

---Calls a function once, some ticks from now.
---@param ticks integer
---@param action fun()
---@return Task
function world.after(ticks, action) end

---@param ticks integer
---@param action fun()
---@return Task
function world.every(ticks, action) end

---Starts a function now, as a coroutine that can call `world.wait`.
---@param body fun(...: any)
---@param ... any
---@return Task
function world.run(body, ...) end

---@param ticks? integer|Task 1 unless given. With a task, such as a tween, it waits until that is done.
function world.wait(ticks) end

---"linear", or "in_", "out_" or "in_out_" and then quad, cubic, quart, quint, sine, expo, circ, back, elastic or bounce.
---@alias Easing string|fun(share: number): number

---@class TweenOptions
---@field ease? Easing
---@field delay? integer In ticks.

---Moves fields of a table or an entity to new values, and takes them over from any earlier tween. `tint`, and a field
---whose name ends in `color`, changes as a colour does, and `frame` by whole numbers.
---@param target table
---@param ticks integer
---@param values table<any, number>
---@param options? TweenOptions
---@return Task
function world.tween(target, ticks, values, options) end

---An easing, for a motion of the game's own.
---@param easing Easing
---@param share number From 0 to 1.
---@return number
function world.ease(easing, share) end

---Defines a scene. With no arguments, gives the name of the one that is playing.
---@param name string
---@param hooks? Scene
---@return Scene
---@overload fun(): string?
function world.scene(name, hooks) end

---Changes scene at the start of the next tick. Entities, timers, dialogue, the cameras and what `space.place` has put
---go, and `enter` gets the arguments.
---@param scene string
---@param ... any
function world.go(scene, ...) end

-- space -------------------------------------------------------------------------------------------------------------

---Entities in three dimensions, from edition 2. y is up. All of `world` that is not about the plane takes them too:
---`spawn`, `first`, `warp`, `debug`, timers and scenes.
space = {}

---A radius is a sphere about the position. With `h` it is a capsule, that high in all, which stands on the position.
---`w`, `h` and `d` are a box about the position, which turns with the yaw.
---@class BodyShape
---@field radius? number
---@field w? number
---@field h? number
---@field d? number
---@field x? number Moves it from the position.
---@field y? number
---@field z? number

---@class BodyHit: Hit
---@field z number
---@field nz number
---@field name string? Of the terrain's node, or of the model that was placed.
---@field entity Body?

---An entity in space. It has `Entity`'s fields too, but for `angle`.
---@class Body: Entity
---@field z number
---@field vz number
---@field az number
---@field gravity number Taken from `vy` on each tick. Above 0, it also makes a sliding body walk.
---@field step number The highest ledge that it walks up, or follows down. 0 unless given.
---@field yaw number Clockwise from above. At 0 it faces +z, as a glTF model does.
---@field pitch number Tilts its look, and a shape that is "model".
---@field roll number
---@field spin number Added to the yaw on each tick.
---@field shape BodyShape|"model"|nil "model" is its model's triangles at rest, for a platform or a door.
---@field model Model|string|nil
---@field image Image|string|nil Without a model, it shows as a billboard that is `scale` high.
---@field scale number Of its look, and of a shape that is "model".
---@field animation string? It fades in from the one before. Setting the one that is playing does not restart it.
---@field animation_speed number 1 unless given.
---@field animation_fade integer In ticks. 8 unless given.
---@field animation_loop boolean False makes it stay at its last pose.
---@field shadow number|boolean|nil A radius, or false for none. A sphere or a capsule has one unless told otherwise.
---@field lamp number? It gives light, as far as this.
---@field lamp_color integer
---@field scroll number[]? How far its textures move in a tick.
---@field visible_within number? From this far from the eye, it is as if it were not `visible`.
---@field visible_beyond number? The same, nearer than this.
---@field spawn fun(self: Body)?
---@field update fun(self: Body)?
---@field collide fun(self: Body, other: Body, hit: BodyHit)?
---@field bump fun(self: Body, hit: BodyHit)?
---@field animation_end fun(self: Body, animation: string)?
---@field draw fun(self: Body)?
---@field removed fun(self: Body)?
local Body = {}

---Turns it towards a point on the ground, the short way round.
---@param x number
---@param z number
---@param most? number In radians. 0.2 unless given.
---@return boolean faces Whether it faces the point now.
function Body:turn_to(x, z, most) end

---The way that it faces, of length 1.
---@return number x
---@return number z
function Body:forward() end

---Its turn, colours and animation, as options for `gfx.mesh` and `gfx.node`.
---@return MeshOptions
function Body:pose() end

---@class SpaceCameraOptions
---@field follow? Body|false
---@field eye? number[] With `target`, it stands still there, and stops following.
---@field target? number[]
---@field distance? number 8 unless given. Walls bring it nearer.
---@field height? number From the body's position up to what it looks at. 1.5 unless given.
---@field yaw? number As a body's, so `yaw = hero.yaw` is behind the hero. It starts looking along -z.
---@field turn? number Added to its yaw, as for a button that turns it.
---@field pitch? number How far it looks down. 0.35 unless given.
---@field lag? number The share of the way that is left for later ticks. 0.8 unless given.
---@field drift? number From 0 to 1: how much it swings round behind a body that goes sideways. 0 unless given.
---@field player? integer|false Whose right stick turns it. Player 1 has the mouse too, while that is captured.
---@field cut? boolean Goes there at once.

---@class PlaceOptions
---@field yaw? number
---@field pitch? number
---@field roll? number
---@field scale? number
---@field scale_x? number
---@field scale_y? number
---@field scale_z? number
---@field solid? boolean False makes it only seen.
---@field visible? boolean False makes it only solid.
---@field one_way? boolean Solid only from above.
---@field blocks_camera? boolean False lets the camera through.
---@field visible_within? number It is drawn only while the eye is nearer than this.
---@field visible_beyond? number It is drawn only while the eye is at least this far away.
---@field scroll? number[] How far its textures move in a tick.

---@class PlacedSoundOptions: SoundOptions
---@field range? number How far from the camera it can be heard. 40 unless given.

---Defines a kind of entity in space. A level's node that is called `name`, or `name.001`, is spawned as one.
---@param name string
---@param fields? table Any of `Body`'s fields, the author's own, and `extends`, a kind.
---@return Body
function space.kind(name, fields) end

---Draws the terrain and the bodies that are in view, with their lamps and shadows. Call `gfx.view` first.
function space.draw() end

---Changes the camera, which is also the ear. False resets it.
---@param options? SpaceCameraOptions|false
---@return ViewOptions view Its `eye` and `target`, for `gfx.view`.
function space.camera(options) end

---`input.direction`, turned so that up is away from the camera. Its length is at most 1.
---@param player? integer
---@return number x
---@return number z
function space.direction(player) end

---Adds a model to the terrain, until the scene or the area changes.
---@param model Model|string
---@param x number
---@param y number
---@param z number
---@param options? PlaceOptions
function space.place(model, x, y, z, options) end

---Takes out all that `space.place` has put.
function space.clear() end

---Plays a sound that fades and pans with its place.
---@param name string
---@param x number
---@param y number
---@param z number
---@param options? PlacedSoundOptions
---@return integer voice
function space.play(name, x, y, z, options) end

---The first body or terrain on the line between two points. A ray that starts inside a body meets it, unless it is ignored.
---@param x1 number
---@param y1 number
---@param z1 number
---@param x2 number
---@param y2 number
---@param z2 number
---@param filter? Filter
---@return BodyHit?
function space.raycast(x1, y1, z1, x2, y2, z2, filter) end

---The bodies that overlap a sphere, by id.
---@param x number
---@param y number
---@param z number
---@param radius number
---@param filter? Filter
---@return Body[]
function space.in_sphere(x, y, z, radius, filter) end

---The bodies that overlap a box about a point, by id.
---@param x number
---@param y number
---@param z number
---@param w number
---@param h number
---@param d number
---@param filter? Filter
---@return Body[]
function space.in_box(x, y, z, w, h, d, filter) end

---@param x number
---@param y number
---@param z number
---@param filter? Filter
---@return Body?
---@return number? distance
function space.nearest(x, y, z, filter) end

-- ui ----------------------------------------------------------------------------------------------------------------

---Menus and dialogue. Call a widget in `draw`, on each tick that it is to show. Up and down move the focus through the
---widgets in the order they are called, and `a` or `start` chooses. The mouse works too.
ui = {}

---@class Skin
---@field image? Image|string|false Panels are nine-slices of it, and not plain.
---@field panel? integer Colours, like the next five.
---@field border? integer
---@field text? integer
---@field dim? integer
---@field accent? integer
---@field focus? integer
---@field font? Font|string|false
---@field size? integer|false
---@field padding? integer
---@field letters_per_tick? number Of dialogue.
---@field move_sound? string|false
---@field choose_sound? string|false
---@field player? integer Whose pad works it. The default is 1.
---@field rich? boolean Labels and dialogue obey the tags of rich text. What is typed in a field never does.

---Changes how all that is drawn next looks and sounds.
---@param changes Skin
function ui.skin(changes) end

---@param x number
---@param y number
---@param w number
---@param h number
function ui.panel(x, y, w, h) end

---@class LabelOptions
---@field align? "left"|"center"|"right"
---@field width? number
---@field color? integer

---Text in the skin's font.
---@param text string|number
---@param x number
---@param y number
---@param options? LabelOptions
---@return integer width
---@return integer height
function ui.label(text, x, y, options) end

---It is as high as a line of text and the skin's padding.
---@param text string
---@param x number
---@param y number
---@param w number
---@return boolean chosen
function ui.button(text, x, y, w) end

---@class SliderOptions
---@field min? number The default is 0.
---@field max? number The default is 1.
---@field step? number The default is a tenth of the way.

---Left and right change it.
---@param text string
---@param value number
---@param x number
---@param y number
---@param w number
---@param options? SliderOptions
---@return number value
function ui.slider(text, value, x, y, w, options) end

---@class FieldOptions
---@field limit? integer In characters. The default is 32.
---@field hint? string Shows while it is empty.

---A line of text to type in. On a pad, `a` brings up keys on the screen.
---@param text string
---@param x number
---@param y number
---@param w number
---@param options? FieldOptions
---@return string text
---@return boolean done Enter, `start` or Done has been pressed in this tick.
function ui.field(text, x, y, w, options) end

---@class MenuOptions
---@field rows? integer It shows so many, and scrolls.

---A panel of buttons.
---@param items string[]
---@param x number
---@param y number
---@param w number
---@param options? MenuOptions
---@return integer? index Of the one that is chosen in this tick.
---@return string? item
function ui.menu(items, x, y, w, options) end

---@class SayOptions
---@field name? string Who speaks.
---@field portrait? Image|string
---@field frame? integer Of the portrait.
---@field choices? string[] Up to 8, and only within `world.run`.

---Shows a box of dialogue over all else, three lines at a time, after any that are waiting. Within `world.run` it waits
---until that is closed. Elsewhere it returns at once, and does nothing if the same text is waiting already.
---@param text string|number
---@param options? SayOptions
---@return integer? choice
function ui.say(text, options) end

---Whether dialogue is showing. The game still sees its presses, so pass this to `world.freeze`.
---@return boolean
function ui.busy() end

-- save, sys, log, test ----------------------------------------------------------------------------------------------

---The memory card: 128 KiB that stay between runs.
save = {}

---Gives a copy.
---@generic T
---@param name string
---@param default? T
---@return T|any
function save.get(name, default) end

---Keeps a copy of a number, string, boolean or table of those. Nil removes it.
---@param name string
---@param value any
function save.set(name, value) end

sys = {}

---0 while main.lua and `init` run. The first `update` is tick 1.
---@return integer
function sys.tick() end

---The seed of `math.random`.
---@return integer
function sys.seed() end

---Ends the game once this tick is over. A window closes, and a page offers to play again.
function sys.quit() end

---A fresh copy of a file in data/, from edition 2. JSON and TOML are tables, CSV and TSV are lists of rows by the names
---in their first line, and any other file is a string.
---@param name string As in "items.json" or "words/fr.toml".
---@return any
---@overload fun(): string[]
function sys.data(name) end

---A function like `math.random` with a stream of its own, which nothing else disturbs.
---@param seed integer
---@return fun(low?: integer, high?: integer): number
function sys.random(seed) end

---@class NoiseOptions
---@field seed? integer
---@field octaves? integer From 1 to 12. Each adds detail of half the size.

---Smooth noise in one, two or three dimensions, whose hills are about 1 apart.
---@param x number
---@param y? number|NoiseOptions
---@param z? number|NoiseOptions
---@param options? NoiseOptions
---@return number value From -1 to 1.
function sys.noise(x, y, z, options) end

---Messages for the author. They show in the overlay and in the file of `run --log`, and from `warn` up on the terminal.
log = {}

---@param ... any
function log.debug(...) end

---@param ... any
function log.info(...) end

---@param ... any
function log.warn(...) end

---@param ... any
function log.error(...) end

---Logs a title, and indents what follows until `log.pop`.
---@param ... any
function log.push(...) end

function log.pop() end

---What replays check, beside every frame.
test = {}

---Replays check the value under this name on every tick. It stays until it is watched again. Each field of a table
---is checked by itself, as in `player.x`.
---@param name string
---@param value any
function test.watch(name, value) end

---A fault if the condition holds. `pcall` cannot catch it.
---@param name string
---@param condition any
function test.never(name, condition) end

---Fails unless two values are equal. Tables are compared by their contents, and the message names the field.
---@param actual any
---@param wanted any
function test.equal(actual, wanted) end

---In a scripted test: presses for one tick, beside what is held, and returns after that tick. What is down already is
---first let go for a tick.
---@param ... string In the words of a replay: `"a"`, `"2:start"`, `"key:space"`, `"mouse=10,20 mouse:left"`.
function test.press(...) end

---In a scripted test: exactly this is held from now on. It does not wait. With no argument, it lets go.
---@param ... string In the words of a replay: `"right"`, `"stick=0,-127"`.
function test.hold(...) end

---In a scripted test: types a character a tick.
---@param text string
function test.type(text) end

---In a scripted test: lets ticks pass.
---@param ticks? integer Default 1.
function test.wait(ticks) end

---In a scripted test: asks now and after each tick, until the function gives a true value, and returns that.
---@generic T
---@param condition fun(): T
---@param ticks? integer The test fails after this many. Default 600.
---@return T
function test.wait_until(condition, ticks) end

---In a scripted test: checks this tick's frame against the picture of that name.
---@param name string
function test.golden(name) end
