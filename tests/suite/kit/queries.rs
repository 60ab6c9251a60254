//! Queries give the answers that looking at every entity does, and their cost grows in step.

use super::game;

#[test]
fn an_index_gives_the_plain_answers_while_entities_move_come_and_go() {
    let main = "
      local Ball = world.kind('ball', { collides = {} })
      local function place(round) return round and 10 * math.random(30) or 300 * math.random() end
      local function add() world.spawn(Ball, { x = place(true), y = place(true), vx = math.random(0, 1), shape = { radius = math.random(30) + 0.01 } }) end
      for _ = 1, 80 do add() end
      local hits = 0
      function update()
        for round = 1, 60 do
          local all = world.all()
          local one = all[math.random(#all)]
          if round % 7 == 0 then one:remove() add() elseif round % 3 == 0 then one.x = place(round % 2 == 0) end
          local x, y = place(round % 2 == 0), place(round % 2 == 0)
          local near, least, inside, first, soonest = nil, math.huge, {}, nil, 2
          for _, ball in ipairs(world.all()) do
            local dx, dy, radius = ball.x - x, ball.y - y, ball.shape.radius
            local far = math.sqrt(dx * dx + dy * dy)
            if far < least then near, least = ball, far end
            if far < 20 + radius then inside[#inside + 1] = ball.id end
            local time = math.abs(dy) < radius and (dx - math.sqrt(radius ^ 2 - dy ^ 2)) / 200 or 2
            if far < radius then soonest = -1 elseif time >= 0 and time <= 1 and time < soonest then first, soonest = ball, time end
          end
          assert(world.nearest(x, y) == near)
          local found = world.in_circle(x, y, 20)
          for index, ball in ipairs(found) do found[index] = ball.id end
          test.equal(found, inside)
          local hit = world.raycast(x, y, x + 200, y)
          if soonest >= 0 then assert((hit and hit.entity) == first) hits = hits + (hit and 1 or 0) end
        end
        if sys.tick() == 12 then print(hits > 50) end
      end";
    assert_eq!(game(main).says(12), "true");
}

#[test]
fn ten_times_the_entities_cost_about_ten_times_the_cpu() {
    let asking = |query| format!("function K:update() local _ = {query} end");
    for work in [
        asking("self.on_ground"),
        asking("world.raycast(self.x, self.y, self.x + 60, self.y + 9, { ignore = self })"),
        asking("world.in_rect(self.x, self.y, 50, 50)"),
        asking("world.nearest(self.x + 9, self.y)"),
        "function update() local t = {} for _ = 1, COUNT do t[{}] = 1 end while next(t) do t[next(t)] = nil end end"
            .into(),
    ] {
        let [few, many] = [200, 2000].map(|count| {
            let main = format!(
                "local COUNT, K = {count}, world.kind('k', {{ shape = {{ w = 8, h = 8 }}, vx = 0.1, solid = true }}) {work}
                 for i = 1, COUNT do world.spawn(K, {{ x = i % 50 * 40, y = i // 50 * 40 }}) end"
            );
            game(&main).play(3).0.meters().cpu.used
        });
        assert!(many < 16 * few, "{work}: {few} and {many} units");
    }
}
