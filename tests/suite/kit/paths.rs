//! `level.path` and `level.make`.

use super::game;
use crate::common::{Game, assert_has, png, rgba};

fn with_tiles(main: &str) -> Game {
    let game = game(main).with("sprites/t.png", png(48, 16, |_, _| rgba(0xffffff)));
    game.with("cart.toml", "edition = 2\n[sprites.t]\nframe = [16, 16]")
}

#[test]
fn a_body_can_walk_each_path_and_there_is_one_wherever_cells_join() {
    let main = "
      local found, lost = 0, 0
      world.run(function()
        world.wait()
        for round = 1, 24 do
          local projection = ({ 'orthogonal', 'isometric', 'staggered', 'hexagonal' })[round % 4 + 1]
          level.make('a', 12, 12, { tileset = 't', tiles = { { solid = true } }, projection = projection, cell_w = 32, cell_h = 32 })
          for _ = 1, 50 do level.set_cell('tiles', math.random(0, 11), math.random(0, 11), 1) end
          level.set_cell('tiles', 2, 2, 2) level.set_cell('tiles', 9, 9, 2)
          local shape = round % 3 == 0 and { w = 8, h = 6 } or { radius = math.random(2, 7) }
          local x, y = level.to_pixel(2, 2)
          local to_x, to_y = level.to_pixel(9, 9)
          local path = level.path(x, y, to_x, to_y, shape)
          if projection == 'orthogonal' then
            local seen = {}
            local function flood(column, row)
              if column < 0 or row < 0 or column > 11 or row > 11 or seen[row * 12 + column] then return end
              if level.tile('tiles', column, row) == 1 then return end
              seen[row * 12 + column] = true
              flood(column + 1, row) flood(column - 1, row) flood(column, row + 1) flood(column, row - 1)
            end
            flood(2, 2)
            assert((path ~= nil) == (seen[9 * 12 + 9] == true), 'round ' .. round)
          end
          local walker = world.spawn(world.kind('w' .. round, { shape = shape, terrain = 'stop' }), { x = x, y = y })
          for _, point in ipairs(path or {}) do
            walker.vx, walker.vy = point.x - walker.x, point.y - walker.y
            world.wait()
            assert(math.abs(walker.x - point.x) + math.abs(walker.y - point.y) < 0.1, 'blocked in round ' .. round)
          end
          if path then found = found + 1 test.equal(path[#path], { x = to_x, y = to_y }) else lost = lost + 1 end
        end
        print(found > 12 and lost > 0)
      end)";
    assert_eq!(with_tiles(main).says(400), "true");
}

const WALL: &str = "level.make('a', 9, 9, { tileset = 't', tiles = { { solid = true }, { cost = 9 }, { cost = 0, wet = 1 } } })
    local function wall(tile, last) for row = 0, last do level.set_cell('tiles', 4, row, tile) end end
    local function show(options) local path = level.path(24, 24, 120, 24, options) print(path and path[(#path + 1) // 2].y > 40 and 'round' or path and 'straight') end";

#[test]
fn a_path_follows_costs_sizes_and_changed_cells() {
    let steps = "show() wall(2, 3) show() wall(2, 8) show() wall(3, 8) show() show({ cost = 'wet' })
        wall(1, 8) level.set_cell('tiles', 4, 6, 0) show({ radius = 7 }) show({ radius = 9 }) show({ range = 100 })";
    assert_eq!(with_tiles(&format!("{WALL} {steps}")).says(1), "straight round straight nil straight round nil nil");
    assert_has(&game("level.path(0, 0, 1, 1)").fault(), &["level"]);
}

#[test]
fn a_hundred_chasers_take_a_tenth_of_the_cpu() {
    let mut console = with_tiles(include_str!("../../../tools/bench/chasers.lua")).play(1).0;
    let mut spent = 0;
    for _ in 0..300 {
        console.tick(dreamtick::Input::NONE).unwrap();
        spent += console.meters().cpu.used;
    }
    assert!(spent / 300 < 400_000, "{} units a tick", spent / 300);
}
