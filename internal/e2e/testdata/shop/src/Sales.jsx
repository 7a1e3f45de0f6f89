import { Bar, BarChart, ResponsiveContainer, XAxis, YAxis } from 'recharts';

const SALES = [
  { month: 'January', sold: 30 },
  { month: 'February', sold: 80 },
  { month: 'March', sold: 50 },
];

export default function Sales() {
  return (
    <ResponsiveContainer width="100%" height={180}>
      <BarChart data={SALES}>
        <XAxis dataKey="month" />
        <YAxis />
        <Bar dataKey="sold" fill="teal" isAnimationActive={false} />
      </BarChart>
    </ResponsiveContainer>
  );
}
