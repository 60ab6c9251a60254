//! Tweens, random streams and noise.

use super::game;
use crate::common::assert_has;

#[test]
fn a_tween_ends_on_its_goal_can_be_waited_for_and_gives_way_to_a_later_one() {
    let main = "local it = { x = 0, y = 0, color = 0xff0000 }
      world.run(function() world.wait(world.tween(it, 4, { x = 8, y = 4, color = 0x0000ff })) print('done') end)
      world.after(2, function() world.tween(it, 1, { y = -1 }) end)
      function draw() print(it.x, it.y, ('%06x'):format(it.color)) end";
    assert_eq!(game(main).says(5), "2.0 1.0 bf0040 4.0 2.0 800080 6.0 -1 4000bf 8 -1 0000ff done 8 -1 0000ff");
    let frames = "local it = { frame = 1 } world.tween(it, 4, { frame = 3 }, { ease = 'out_back' }) function draw() print(it.frame) end";
    assert_eq!(game(frames).says(4), "3 3 3 3");
    let removed = "local e = world.spawn(world.kind('e')) world.tween(e, 4, { x = 8 }, { delay = 1 })
      function draw() print(e.x) if e.x > 0 then e:remove() end end";
    assert_eq!(game(removed).says(3), "0.0 2.0 2.0");
    assert_has(&game("world.tween({ x = 1 }, 9, { x = 2 }, { ease = 'quad' })").fault(), &["main.lua:1", "in_out_"]);
    assert_has(&game("world.tween({ x = 1 }, 9, { x = 2 }, 'out_quad')").fault(), &["main.lua:1", "argument 4"]);
    assert_has(&game("world.tween({ color = 0.5 }, 9, { color = 1 })").fault(), &["main.lua:1", "colours"]);
    assert_has(&game("world.tween({ x = 1 }, 9, { x = 2 }, { ease = print })").fault(), &["must return a number"]);
}

#[test]
fn every_easing_goes_smoothly_from_0_to_1() {
    let main = "for shape in ('quad cubic quart quint sine expo circ back elastic bounce'):gmatch('%l+') do
        for _, way in ipairs({ 'in_', 'out_', 'in_out_' }) do
          for step = 1, 1000 do assert(math.abs(world.ease(way .. shape, step / 1000) - world.ease(way .. shape, (step - 1) / 1000)) < 0.05, shape) end
        end
        print(('%.3f'):format(world.ease('out_' .. shape, 0.5)))
      end";
    assert_eq!(game(main).says(1), "0.750 0.875 0.938 0.969 0.707 0.969 0.866 1.088 1.016 0.766");
}

#[test]
fn a_stream_is_splitmix_and_is_even() {
    let main = "print(('%x'):format(sys.random(0)(0)))
      local own, counts = sys.random(5), { 0, 0, 0 }
      for _ = 1, 3000 do local face = own(3) counts[face] = counts[face] + 1 end
      print(#counts, math.min(table.unpack(counts)) > 930, own(7, 7))";
    assert_eq!(game(main).says(1), "e220a8397b1dcdaf 3 true 7");
}

#[test]
fn noise_is_smooth_within_its_range_and_follows_its_seed() {
    let main = "local least, most, last = 0, 0, sys.noise(0, 0.3, 0.7)
      for step = 1, 9000 do
        local value = sys.noise(step / 50, 0.3, 0.7)
        assert(math.abs(value - last) < 0.08)
        least, most, last = math.min(least, value), math.max(most, value), value
      end
      print(least >= -1 and least < -0.4, most <= 1 and most > 0.4, sys.noise(0.5, 0.3) ~= sys.noise(0.5, 0.3, { seed = 1 }))";
    assert_eq!(game(main).says(1), "true true true");
}
