use world::Enemy;

use crate::boxed::{
    Child, MS, Watch, action, boxed_brain, cooldown, guard, selector, sequence, service, wait,
};

boxed_brain!(Boxed(Enemy) = service(Enemy::look_around, 1000 * MS, choose()));

fn choose() -> Child<Enemy> {
    let turn = sequence([wait(400 * MS), action(Enemy::turn_to_noise)]);
    selector([
        guard(
            |enemy| enemy.heard_noise,
            Watch::LowerWithChild,
            cooldown(6000 * MS, turn),
        ),
        sequence([
            wait(3000 * MS),
            action(Enemy::pick_waypoint),
            wait(2000 * MS),
            action(Enemy::taunt),
        ]),
    ])
}
